//! `define` and `declare`, up to the body.

use irpad_ir::attributes::Places;
use irpad_ir::{
    Attachments, AttrKind, AttrList, AttrSet, CallingConv, Function, Global, GlobalId, GlobalKind, Linkage,
    TypeId, UnnamedAddr, Value,
};
use irpad_source::Span;
use smallvec::SmallVec;

use super::attributes::Holder;
use super::body::Body;
use super::{Id, Parser, Result};
use crate::lexer::Kind;

pub struct Parameter {
    pub ty: TypeId,
    pub attributes: AttrSet,
    pub id: Option<Id>,
    pub span: Span,
}

impl Parser<'_> {
    pub(super) fn function(&mut self) -> Result {
        let (is_definition, start) = (self.at_word("define"), self.bump());
        self.body = Body::default();
        let leading = if is_definition { Attachments::default() } else { self.function_attachments()? };
        let function =
            self.function_header(is_definition).inspect_err(|_| self.mark_function_broken(start))?;
        self.module[function].attachments =
            if is_definition { self.function_attachments()? } else { leading };
        if is_definition { self.function_body(function) } else { Ok(()) }
    }

    /// The error may have come before the name, so look for that on the line.
    fn mark_function_broken(&mut self, keyword: Span) {
        let resume = (self.lexer, self.token);
        self.lexer.seek(keyword.end);
        self.bump();
        while !matches!(self.token.kind, Kind::Global | Kind::GlobalNumber | Kind::End)
            && !self.at_line_start()
        {
            self.bump();
        }
        if self.token.kind == Kind::Global {
            let name = self.module.names.intern(self.token_name());
            self.globals.mark_broken(Id::Name(name));
        }
        (self.lexer, self.token) = resume;
    }

    fn function_attachments(&mut self) -> Result<Attachments> {
        let mut attachments = Attachments::default();
        while self.token.kind == Kind::MetadataName {
            let (kind, node) = self.attachment()?;
            attachments.add(kind, node);
        }
        Ok(attachments)
    }

    fn function_header(&mut self, is_definition: bool) -> Result<GlobalId> {
        let start = self.token.span;
        let mut global = self.linkage(start)?;
        let mut function = Function::default();
        function.convention = self.calling_convention()?;
        let ret_attributes = self.value_attributes(Places::RETURN)?;
        let (ret_span, ret) = (self.token.span, self.type_or_void()?);
        self.check_function_linkage(global.linkage, is_definition, start)?;
        self.require(self.is_result_type(ret), ret_span, "invalid function return type")?;

        global.span = self.token.span;
        self.require(
            matches!(self.token.kind, Kind::Global | Kind::GlobalNumber),
            global.span,
            "expected function name",
        )?;
        let written = self.id()?;
        let id = self.id_or_next(Some(written), &self.globals);
        self.check_number(id, global.span, "function", "@")?;
        self.require(self.at(b'('), self.token.span, "expected '(' in function argument list")?;
        let (params, variadic) = self.parameters()?;
        let param_types: SmallVec<[_; 8]> = params.iter().map(|param| param.ty).collect();
        global.value_type = self.module.types.function(ret, &param_types, variadic);

        global.unnamed_addr = self.eat_keyword(UnnamedAddr::from_keyword);
        let address_space = self.address_space(self.layout.program_address_space)?;
        global.ty = self.module.types.pointer(address_space);
        let attributes = self.function_attributes(false)?;
        let param_attributes = params.iter().map(|param| param.attributes).collect();
        function.attributes =
            AttrList { function: attributes.set, ret: ret_attributes, params: param_attributes };
        self.function_properties(id, &mut global, &mut function)?;
        let has = |set, kind| self.module.attributes.has(set, kind);
        let (is_builtin, has_sret) =
            (has(attributes.set, AttrKind::Builtin), has(function.attributes.param(0), AttrKind::StructRet));
        self.require(!is_builtin, global.span, "'builtin' attribute not valid on function")?;
        self.require(
            !has_sret || ret == TypeId::VOID,
            ret_span,
            "functions with 'sret' argument must return void",
        )?;

        global.kind = GlobalKind::Function(Box::new(function));
        let defined = self.define_global(id, global)?;
        self.groups.refer(Holder::Global(defined), attributes.groups);
        self.take_alignment_attribute(defined);
        self.bind_arguments(defined, &params)?;
        Ok(defined)
    }

    fn check_function_linkage(&mut self, linkage: Linkage, is_definition: bool, span: Span) -> Result {
        match linkage {
            Linkage::Appending | Linkage::Common => self.fail_at(span, "invalid function linkage type"),
            Linkage::ExternWeak if is_definition => {
                self.fail_at(span, "invalid linkage for function definition")
            }
            _ => self.require(
                is_definition || linkage.suits_declaration(),
                span,
                "invalid linkage for function declaration",
            ),
        }
    }

    fn function_properties(&mut self, id: Id, global: &mut Global, function: &mut Function) -> Result {
        if self.eat_word("section") {
            global.section = self.optional_name()?;
        }
        if self.eat_word("partition") {
            global.partition = self.optional_name()?;
        }
        global.comdat = self.comdat_use(id)?;
        if self.eat_word("align") {
            global.align = Some(self.alignment()?);
        }
        if self.eat_word("gc") {
            function.gc = self.optional_name()?;
        }
        function.prefix = self.constant_after("prefix")?;
        function.prologue = self.constant_after("prologue")?;
        function.personality = self.constant_after("personality")?;
        Ok(())
    }

    fn constant_after(&mut self, keyword: &str) -> Result<Option<Value>> {
        self.eat_word(keyword).then(|| Ok(self.constant_operand()?.value)).transpose()
    }

    fn bind_arguments(&mut self, function: GlobalId, params: &[Parameter]) -> Result {
        for (index, param) in params.iter().enumerate() {
            let argument = self.module.new_argument(function, index, param.ty, param.span);
            self.module.function_mut(function).arguments.push(argument);
            let id = self.id_or_next(param.id, &self.body.locals);
            self.check_number(id, param.span, "argument", "%")?;
            self.bind_local(id, argument.into(), param.span, "redefinition of argument '%{}'")?;
        }
        Ok(())
    }

    /// `(…)`, and whether it ends in `...`.
    pub(super) fn parameters(&mut self) -> Result<(SmallVec<[Parameter; 4]>, bool)> {
        const UNCLOSED: &str = "expected ')' at end of argument list";
        let (mut params, mut variadic) = (SmallVec::new(), false);
        self.bump();
        self.list(b')', UNCLOSED, |parser| {
            if parser.eat_kind(Kind::Ellipsis) {
                variadic = true;
                return parser.require(parser.at(b')'), parser.token.span, UNCLOSED);
            }
            let (start, ty) = (parser.token.span, parser.ty()?);
            let attributes = parser.value_attributes(Places::PARAM)?;
            let is_named = matches!(parser.token.kind, Kind::Local | Kind::LocalNumber);
            let id = if is_named { Some(parser.id()?) } else { None };
            params.push(Parameter { ty, attributes, id, span: parser.since(start) });
            let valid = parser.module.types.is_first_class(ty) && ty != TypeId::LABEL;
            parser.require(valid, start, "invalid type for function argument")
        })?;
        Ok((params, variadic))
    }

    pub(super) fn calling_convention(&mut self) -> Result<CallingConv> {
        if self.eat_word("cc") {
            return self.u32().map(CallingConv);
        }
        if self.eat_word("riscv_vls_cc") {
            let bits = if self.at(b'(') { self.parenthesized(Self::u32)? } else { 128 };
            self.require(
                bits.is_power_of_two() && (32..=65536).contains(&bits),
                self.previous,
                "unknown RISC-V ABI VLEN",
            )?;
            return Ok(CallingConv(CallingConv::RISCV_VLS_32.0 + (bits / 32).ilog2()));
        }
        let lookup = |word: &str| {
            let numbered = word.strip_prefix("cc").and_then(|digits| digits.parse().ok());
            numbered.map(CallingConv).or_else(|| CallingConv::from_keyword(word))
        };
        Ok(self.eat_keyword(lookup).unwrap_or_default())
    }
}
