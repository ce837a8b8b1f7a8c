//! Items, structs and functions as text.

use super::bodies::{Body, Instance};
use super::syntax::{Printer, Syntax};
use crate::emit::shader::code::Function;
use crate::emit::shader::declarations::{
    Constant, Content, DeclaredRecord, Decoders, Item, Member, Struct,
};

impl<S: Syntax> Printer<'_, S> {
    pub fn item(&self, item: &Item) -> String {
        match &item.content {
            Content::Constants { doc, constants } => self.constants(doc, constants),
            Content::Function(function) => self.function(function, ""),
            Content::Struct(declared) => self.record(declared, self.structure(&declared.main), ""),
            Content::Decoders(Decoders { doc, constants, getters, kinds }) => {
                let getters = getters.iter().map(|getter| self.function(getter, ""));
                let kinds = kinds.iter().flat_map(|(slots, decoder)| {
                    [self.structure(slots), self.function(decoder, "")]
                });
                paragraphs([self.constants(doc, constants)].into_iter().chain(getters).chain(kinds))
            }
        }
    }

    fn constants(&self, doc: &[String], constants: &[Constant]) -> String {
        let line = |constant: &Constant| {
            format!(
                "{}{}\n",
                comment(&constant.doc, ""),
                self.0.constant(constant, &self.value(&constant.value, constant.is_hex))
            )
        };
        comment(doc, "") + &constants.iter().map(line).collect::<String>()
    }

    /// `main` is the declaration of the struct or the block itself.
    pub fn record<'i>(
        &self,
        declared: &DeclaredRecord,
        main: String,
        instance: impl Into<Instance<'i>> + Copy,
    ) -> String {
        let helpers = declared.helpers.iter().map(|helper| self.structure(helper));
        let getters = declared.functions.iter().map(|getter| self.function(getter, instance));
        paragraphs(helpers.chain([main]).chain(getters))
    }

    pub fn structure(&self, declared: &Struct) -> String {
        let members = members(&declared.members, |member| self.0.member(member), offset_and_notes);
        format!(
            "{}struct {} {{\n{members}}}{}\n",
            comment(&declared.doc, ""),
            declared.name,
            S::STRUCT_END
        )
    }

    pub fn function<'i>(&self, function: &Function, instance: impl Into<Instance<'i>>) -> String {
        let body = Body { printer: self, instance: instance.into() }.block(&function.body, 1);
        format!("{}{} {{\n{body}}}\n", comment(&function.doc, ""), self.0.signature(function))
    }
}

pub(in crate::emit::shader) fn comment(lines: &[String], indent: &str) -> String {
    let line = |text: &String| match text.as_str() {
        "" => format!("{indent}//\n"),
        // In GLSL a final backslash would pull the next line into the comment.
        text if text.ends_with('\\') => format!("{indent}// {text} //\n"),
        text => format!("{indent}// {text}\n"),
    };
    lines.iter().map(line).collect()
}

/// One member to a line, with `remark` in a column of comments.
pub(in crate::emit::shader) fn members(
    members: &[Member],
    code: impl Fn(&Member) -> String,
    remark: fn(&Member) -> String,
) -> String {
    const WIDEST_ALIGNED: usize = 72;
    let lines: Vec<String> = members.iter().map(code).collect();
    let width =
        lines.iter().map(String::len).filter(|width| *width <= WIDEST_ALIGNED).max().unwrap_or(0);
    let line =
        |(member, code): (&Member, String)| match (comment(&member.doc, "    "), remark(member)) {
            (doc, remark) if remark.is_empty() => format!("{doc}    {code}\n"),
            (doc, remark) => format!("{doc}    {code:width$} // {remark}\n"),
        };
    members.iter().zip(lines).map(line).collect()
}

pub(in crate::emit::shader) fn notes(member: &Member) -> String {
    member.notes.join("; ")
}

pub(in crate::emit::shader) fn offset_and_notes(member: &Member) -> String {
    let offset = member.offset.map(|offset| format!("at {offset}"));
    let parts: Vec<String> =
        offset.into_iter().chain(Some(notes(member)).filter(|notes| !notes.is_empty())).collect();
    parts.join(": ")
}

/// Joins texts that end in a newline with blank lines, leaving out empty ones.
pub(in crate::emit::shader) fn paragraphs(texts: impl IntoIterator<Item = String>) -> String {
    texts.into_iter().filter(|text| !text.is_empty()).collect::<Vec<_>>().join("\n")
}
