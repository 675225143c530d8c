//! Old intrinsics of NVIDIA's GPUs.

use irpad_ir::{
    Align, Atomic, AtomicOrdering, BinaryOp, CastOp, Flags, FloatKind, IntPredicate, RmwOp, TypeId, Value,
};

use super::rule::{Rule, adapted, convert, expanded, expanded_to, forward, renamed};
use super::site::Site;

const GLOBAL_SPACE: u32 = 1;

pub const RULES: &[Rule] = &[
    adapted("brev{32,64}", "bitreverse", &[0], convert),
    adapted("clz.i", "ctlz", &[0], convert),
    adapted("popc.i", "ctpop", &[0], convert),
    renamed("{max,min}.{s,i,ll}", "s$1", &[0]),
    renamed("{max,min}.u{s,i,ll}", "u$1", &[0]),
    // These gained an address space for a cluster's shared memory, and the last also a flag.
    adapted(
        "mapa.shared.cluster cp.async.bulk.{global.to.shared,shared.cta.to}.cluster
         cp.async.bulk.tensor.g2s.{tile.1,tile.2,tile.3,tile.4,tile.5,im2col.3,im2col.4,im2col.5}d",
        "$0",
        &[],
        convert,
    ),
    expanded("abs.{i,ll}", absolute),
    expanded("abs.bf16{,x2}", bfloat_absolute),
    expanded_to("{fma.rn,fmax,fmin,neg}*.bf16{,x2}", "$0", |site| {
        let result = site.call_converting(site.successor, &site.args(..)?)?;
        site.bitcast(result, site.ty)
    }),
    expanded_to("fabs{,.ftz}.{f,d}", "nvvm.fabs$1", forward).always(),
    expanded_to("ex2.approx{,.ftz}.f ex2.approx{}.{d,f16x2}", "nvvm.ex2.approx$1", forward).always(),
    expanded("atomic.load.{add.f32,add.f64,inc.32,dec.32}.p*", atomic),
    expanded("bitcast.{f2i,i2f,ll2d,d2ll}", |site| site.bitcast(site.arg(0)?, site.ty)),
    expanded_to("rotate.b{32,64}", "fshl", rotate),
    expanded_to("rotate.right.b64", "fshr", rotate),
    expanded("swap.lo.hi.b64", |site| {
        let half = site.int(site.ty, 32)?;
        site.call("fshl", site.ty, &[site.arg(0)?, site.arg(0)?, half])
    }),
    expanded(
        "ptr.gen.to.{local,shared,global,constant,param}* ptr.{local,shared,global,constant,param}.to.gen*",
        |site| site.cast(CastOp::AddrSpaceCast, site.arg(0)?, site.ty),
    ),
    expanded("ldg.global.{i,f,p}.*", invariant_load),
    expanded("clz.ll", |site| {
        let no = site.zero(TypeId::I1);
        count_bits(site, "ctlz", &[site.arg(0)?, no])
    }),
    expanded("popc.ll", |site| count_bits(site, "ctpop", &[site.arg(0)?])),
    expanded_to("h2f", "convert.from.fp16", |site| forward(site).map(|call| site.named(call, "h2f"))),
    expanded_to("tanh.approx.f32", "tanh", |site| {
        let call = forward(site)?;
        site.module_mut()[call.as_inst()?].flags = Flags::AFN;
        Some(call)
    }),
    expanded("barrier0 barrier.n bar.sync", |site| {
        site.call_converting("nvvm.barrier.cta.sync.aligned.all", &site.args(..)?)
    }),
    expanded_to("barrier", "nvvm.barrier.cta.sync.aligned.count", forward),
    expanded_to("barrier.sync", "nvvm.barrier.cta.sync.all", forward),
    expanded_to("barrier.sync.cnt", "nvvm.barrier.cta.sync.count", forward),
    expanded_to("barrier0.{popc,and,or}", "nvvm.barrier.cta.red.$1.aligned.all", |site| {
        let zero = site.zero(TypeId::I32);
        let vote = site.icmp(IntPredicate::Ne, site.arg(0)?, zero)?;
        let result = site.call_converting(site.successor, &[zero, vote])?;
        site.cast(CastOp::ZExt, result, site.ty)
    }),
];

fn absolute(site: &mut Site) -> Option<Value> {
    let (value, zero) = (site.arg(0)?, site.int(site.ty, 0)?);
    let negated = site.binary(BinaryOp::Sub, zero, value)?;
    site.named(negated, "neg");
    let is_positive = site.icmp(IntPredicate::Sge, value, zero)?;
    site.named(is_positive, "abs.cond");
    let result = site.select(is_positive, value, negated)?;
    Some(site.named(result, "abs"))
}

fn bfloat_absolute(site: &mut Site) -> Option<Value> {
    let bfloat = site.float(FloatKind::BFloat);
    let ty = if site.is(1, "x2") { site.vector(bfloat, 2)? } else { bfloat };
    let value = site.bitcast(site.arg(0)?, ty)?;
    let result = site.call("nvvm.fabs", ty, &[value])?;
    site.bitcast(result, site.ty)
}

fn atomic(site: &mut Site) -> Option<Value> {
    let op = match site.word(1) {
        "inc.32" => RmwOp::UIncWrap,
        "dec.32" => RmwOp::UDecWrap,
        _ => RmwOp::FAdd,
    };
    site.atomic_rmw(op, site.arg(0)?, site.arg(1)?, Atomic { ordering: AtomicOrdering::SeqCst, scope: None })
}

fn rotate(site: &mut Site) -> Option<Value> {
    let distance = site.cast(CastOp::ZExt, site.arg(1)?, site.ty)?;
    site.call(site.successor, site.ty, &[site.arg(0)?, site.arg(0)?, distance])
}

fn invariant_load(site: &mut Site) -> Option<Value> {
    let global = site.module_mut().types.pointer(GLOBAL_SPACE);
    let address = site.cast(CastOp::AddrSpaceCast, site.arg(0)?, global)?;
    let load = site.load(site.ty, address, Align::new(site.immediate(1)?)?)?;
    site.attach(load, "invariant.load", &[])
}

/// These counted the bits of an `i64` in an `i32`.
fn count_bits(site: &mut Site, name: &str, args: &[Value]) -> Option<Value> {
    let count = site.call(name, TypeId::I64, args)?;
    site.named(count, name);
    let narrow = site.cast(CastOp::Trunc, count, TypeId::I32)?;
    Some(site.named(narrow, &format!("{name}.trunc")))
}
