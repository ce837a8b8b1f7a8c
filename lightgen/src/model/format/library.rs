//! The functions of `std/formats.toml`.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use crate::diagnostic::Diagnostics;
use crate::model::definitions::{Call, Function, FunctionOrigin, Header, Term, Typed};
use crate::model::expr::Folded;
use crate::model::function;
use crate::model::scope::Scope;
use crate::syntax::{self, ItemKind};

thread_local! {
    /// Each is compiled when it is first called.
    static FUNCTIONS: RefCell<HashMap<String, Option<Rc<Function>>>> = RefCell::default();
}

fn with_shader_form(name: &str) -> Option<Rc<Function>> {
    let mut function = compile(name)?;
    function.in_shaders = compile(&format!("{name}_in_shaders")).map(Rc::new);
    function.usage.is_host_only &= function.in_shaders.is_none();
    Some(Rc::new(function))
}

fn compile(name: &str) -> Option<Function> {
    let library = syntax::format_functions();
    let item = library.items.iter().find(|item| item.name.value == name)?;
    let ItemKind::Function(written) = &item.kind else { return None };
    let header = Header {
        name: item.name.clone(),
        doc: item.doc.clone(),
        is_imported: true,
        uses: [].into(),
    };
    let scope = Scope {
        declarations: &[].into(),
        visible_files: &[].into(),
        is_library: true,
        is_host_only: false,
        folding: &Default::default(),
    };
    let function = function::function(header, written, scope, &mut Diagnostics::default()).ok()?;
    Some(Function { origin: FunctionOrigin::Format, ..function })
}

pub(crate) fn format_function(name: &str) -> Option<Rc<Function>> {
    FUNCTIONS.with_borrow_mut(|functions| {
        functions.entry(name.into()).or_insert_with(|| with_shader_form(name)).clone()
    })
}

pub(super) fn call(name: &str, arguments: impl IntoIterator<Item = Typed>) -> Folded<Typed> {
    let function = format_function(name)
        .ok_or_else(|| format!("`{name}` is missing, which is a bug in lightgen"))?;
    Call { function, arguments: arguments.into_iter().map(Term::Number).collect() }
        .into_term()
        .number()
}
