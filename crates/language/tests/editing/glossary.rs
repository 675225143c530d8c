use std::collections::{HashMap, HashSet};
use std::path::Path;

use irpad_ir::intrinsics::Catalog;
use irpad_ir::*;
use irpad_language::glossary::{Topic, entries, explain_family, explain_intrinsic};

macro_rules! keywords {
    ($($table:ty),*) => {
        std::iter::empty()$(.chain(<$table>::ALL.iter().map(|row| row.keyword())))*
    };
}

fn assert_explained<'a>(topic: Topic, words: impl IntoIterator<Item = &'a str>) {
    let missing: Vec<_> = words.into_iter().filter(|word| !topic.has(word)).collect();
    assert!(missing.is_empty(), "{topic:?} lacks {missing:?}");
}

#[test]
fn every_word_of_the_tables_is_explained() {
    assert_explained(Topic::Instruction, keywords!(BinaryOp, CastOp));
    assert_explained(Topic::Flag, Flags::KEYWORDS.map(|row| row.0));
    assert_explained(Topic::IntPredicate, keywords!(IntPredicate));
    assert_explained(Topic::FloatPredicate, keywords!(FloatPredicate));
    assert_explained(Topic::AtomicOperation, keywords!(RmwOp));
    assert_explained(Topic::Ordering, keywords!(AtomicOrdering));
    assert_explained(Topic::Option, keywords!(TailKind));
    assert_explained(Topic::Attribute, keywords!(AttrKind));
    assert_explained(Topic::Type, keywords!(FloatKind));
    assert_explained(Topic::Keyword, keywords!(Linkage, Visibility, DllStorage, UnnamedAddr));
    assert_explained(Topic::Lit, irpad_lit::keywords());
    assert!(RecordKind::ALL.iter().all(|kind| Topic::Option.has(&format!("#dbg_{}", kind.keyword()))));
    assert!(CallingConv::KEYWORDS.iter().all(|row| explain_family(row.0).is_some()));
}

#[test]
fn every_vp_intrinsic_is_explained_with_its_mask_and_length_in_place() {
    for vp in &VP_INTRINSICS {
        let parameters = explain_intrinsic(vp.name).unwrap_or_else(|| panic!("{}", vp.name)).parameters;
        let place = |name| parameters.iter().position(|&parameter| parameter == name);
        assert_eq!((place("mask"), place("evl")), (vp.mask, Some(vp.evl)), "{}", vp.name);
    }
}

#[test]
fn an_explained_intrinsic_exists_and_has_as_many_parameters() {
    let (catalog, mut types) = (Catalog::default(), Types::default());
    assert!(
        Topic::Intrinsic
            .entries()
            .all(|entry| catalog.lookup(format!("llvm.{}", entry.word)).found().is_some())
    );
    let overloads = [types.vector(TypeId::I64, Lanes { min: 840, scalable: true }); 4];
    for intrinsic in catalog.intrinsics() {
        let Some(entry) = explain_intrinsic(intrinsic.name()) else { continue };
        let signature = intrinsic.signature(&mut types, &overloads).unwrap();
        assert_eq!(entry.parameters.len(), types.signature(signature).params.len(), "{intrinsic:?}");
    }
}

#[test]
fn every_link_leads_to_an_anchor() {
    let manuals = Path::new("/usr/share/doc/llvm-22-doc/html");
    if !manuals.exists() {
        return eprintln!("skipped: the package llvm-22-doc is not installed");
    }
    let of_words = entries()
        .chain(["i1", "fastcc"].map(|word| explain_family(word).unwrap()))
        .filter_map(|entry| entry.link());
    let catalog = Catalog::default();
    let of_intrinsics =
        catalog.intrinsics().filter_map(|intrinsic| explain_intrinsic(intrinsic.name())?.link);
    let mut pages = HashMap::new();
    let is_broken = |link: &String| {
        let (page, anchor) = link.split_once('#').unwrap();
        let anchors = pages.entry(page.to_owned()).or_insert_with(|| {
            let html = std::fs::read_to_string(manuals.join(page)).unwrap();
            html.split(" id=\"")
                .filter_map(|rest| rest.split('"').next())
                .map(String::from)
                .collect::<HashSet<_>>()
        });
        !anchors.contains(anchor)
    };
    assert_eq!(of_words.chain(of_intrinsics).filter(is_broken).collect::<Vec<_>>(), [""; 0]);
}
