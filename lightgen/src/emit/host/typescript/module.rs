//! The file being written: its exports, and the private declarations that they may need.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::links::{self, Imports};
use super::{names, runtime};
use crate::diagnostic::Diagnostic;
use crate::emit::host::braces::scan::mentions;
use crate::emit::host::braces::wrap::wrapped;
use crate::layout::{Link, Selection};
use crate::model::{Function, FunctionOrigin, Packing, Record};
use crate::naming::{Namespace, without_leading_digit};
use crate::plan::RecordPlan;
use crate::source::Name;

pub(crate) struct Module<'a> {
    plans: HashMap<&'a str, Rc<RecordPlan<'a>>>,
    packings: HashMap<&'a str, &'a Packing>,
    state: RefCell<State>,
}

struct State {
    names: Namespace,
    /// The name of every local so far, which a new declaration must avoid.
    locals: HashSet<String>,
    /// The name that was given for each key.
    given: HashMap<String, String>,
    exports: Vec<String>,
    imports: Imports,
    /// The specifier of the module that has what is being declared, if this one does not.
    source: Option<String>,
    /// By name. Each is printed only if something that is printed mentions it.
    privates: Vec<(String, String)>,
    /// The libraries' functions that are called, in order of first call.
    library: Vec<(String, Rc<Function>)>,
    fault: Option<String>,
}

/// A private function that is named after an item.
#[derive(Clone, Copy, Debug)]
pub(super) enum Private {
    /// From any form of a struct's value to its bytes.
    Store,
    /// The same for a struct that is given by its fields, or for the fields of a buffer.
    StoreFields,
    Load,
    /// From a light or its slots to the bytes of a packed struct.
    Write,
    WriteSlots,
    ReadSlots,
    CodeOf,
}

impl<'a> Module<'a> {
    pub fn new(selection: &Selection<'a>, plans: &[Rc<RecordPlan<'a>>], names: Namespace) -> Self {
        let plans = plans.iter().map(|plan| (plan.name().value.as_str(), Rc::clone(plan)));
        let packings = selection.packings.iter().map(|own| (own.name().value.as_str(), *own));
        let state = State {
            names,
            locals: HashSet::new(),
            given: HashMap::new(),
            exports: Vec::new(),
            imports: Imports::default(),
            source: None,
            privates: Vec::new(),
            library: Vec::new(),
            fault: None,
        };
        Self { plans: plans.collect(), packings: packings.collect(), state: RefCell::new(state) }
    }

    /// `None` for the struct that falloffs return, which has no bytes.
    pub fn plan_of(&self, record: &Record) -> Option<&Rc<RecordPlan<'a>>> {
        self.plans
            .get(record.name().value.as_str())
            .filter(|plan| std::ptr::eq(plan.layout.record.as_ref(), record))
    }

    pub fn size_of(&self, record: &Record) -> u64 {
        self.plan_of(record)
            .map_or_else(|| self.impossible("a struct has no plan"), |own| own.layout.size)
    }

    pub fn packing_of(&self, record: &Record) -> Option<&'a Packing> {
        self.packings.get(record.name().value.as_str()).copied()
    }

    /// Notes a state that no schema should be able to cause. The module is then not written.
    pub fn impossible<T: Default>(&self, what: &str) -> T {
        self.state.borrow_mut().fault.get_or_insert_with(|| what.into());
        T::default()
    }

    /// Whether a local may have this name. If so, no later declaration takes it.
    pub fn take_for_local(&self, name: &str) -> bool {
        let mut state = self.state.borrow_mut();
        let is_free = !state.names.has(name) && !names::is_reserved(name);
        if is_free {
            state.locals.insert(name.into());
        }
        is_free
    }

    /// The name of whatever `key` stands for, and whether it is new.
    fn name(&self, key: String, wish: &str) -> (String, bool) {
        let State { names, locals, given, .. } = &mut *self.state.borrow_mut();
        if let Some(name) = given.get(&key) {
            return (name.clone(), false);
        }
        let wish = names::declared(&without_leading_digit(wish));
        let mut name = names.fresh(&wish);
        while locals.contains(&name) {
            name = names.fresh(&wish);
        }
        given.insert(key, name.clone());
        (name, true)
    }

    pub(super) fn private(&self, role: Private, item: &Name) -> String {
        let verb = match role {
            Private::Store => "store",
            Private::StoreFields => "storeFieldsOf",
            Private::Load => "load",
            Private::Write => "write",
            Private::WriteSlots => "writeSlotsOf",
            Private::ReadSlots => "readSlotsOf",
            Private::CodeOf => "codeOf",
        };
        self.name(format!("{role:?} {item}"), &format!("{verb}{}", names::raised(item))).0
    }

    /// The private function that stores one list, or one option that a packing fills.
    pub fn filler(&self, record: &Name, field: &Name) -> String {
        let wish = format!("store{}In{}", names::raised(field), names::raised(record));
        self.name(names::label(record, field), &wish).0
    }

    /// A private constant, so that a default is not built anew for every value that takes it.
    pub fn constant(&self, wish: &str, ty: Option<&str>, value: &str) -> String {
        let rest = format!("{} = {value};", ty.map(|ty| format!(": {ty}")).unwrap_or_default());
        let (name, is_new) = self.name(format!("{wish}{rest}"), wish);
        if is_new {
            self.declare(&name, wrapped(&format!("const {name}{rest}"), 0));
        }
        name
    }

    pub fn function(&self, function: &Rc<Function>) -> String {
        let own = &function.header.name;
        if function.origin == FunctionOrigin::Schema {
            return names::value(own);
        }
        let (name, is_new) = self.name(function.identity(), &own.value);
        if is_new {
            self.state.borrow_mut().library.push((name.clone(), Rc::clone(function)));
        }
        name
    }

    /// The libraries' function that was the `index`th to be called, with its name.
    pub fn called(&self, index: usize) -> Option<(String, Rc<Function>)> {
        self.state.borrow().library.get(index).cloned()
    }

    pub fn export(&self, text: String) {
        let State { exports, imports, source, .. } = &mut *self.state.borrow_mut();
        match source {
            Some(specifier) => imports.add_declared(specifier, &text),
            None => exports.push(text),
        }
    }

    /// Runs `declare`, whose exports come from the `owner`'s module if there is one.
    pub fn within(&self, owner: Option<&Link>, declare: impl FnOnce()) {
        self.state.borrow_mut().source = owner.map(links::specifier);
        declare();
        self.state.borrow_mut().source = None;
    }

    pub fn import_value(&self, link: &Link, name: &str) {
        self.state.borrow_mut().imports.add(&links::specifier(link), name, true);
    }

    pub fn declare(&self, name: &str, text: String) {
        self.state.borrow_mut().privates.push((name.into(), text));
    }

    /// The exports, then the private declarations and the helpers that those need.
    pub fn finish(self) -> Result<String, Diagnostic> {
        let State { exports, imports, mut privates, fault, .. } = self.state.into_inner();
        if let Some(fault) = fault {
            return Err(Diagnostic::internal(format!("in the TypeScript, {fault}")));
        }
        privates.extend(
            runtime::helpers()
                .filter(|helper| !imports.has(helper.name))
                .map(|helper| (helper.name.into(), helper.text)),
        );
        let mut unused: HashMap<&str, &str> =
            privates.iter().map(|(name, text)| (name.as_str(), text.as_str())).collect();
        let mut waiting: Vec<&str> = exports.iter().map(String::as_str).collect();
        // A schema that links this one takes it from here.
        waiting.extend(unused.remove(runtime::ERROR));
        let mut mentioned = HashSet::new();
        while let Some(text) = waiting.pop() {
            let new = mentions(text).filter(|name| mentioned.insert(*name));
            waiting.extend(new.filter_map(|name| unused.remove(name)));
        }
        let used = privates.iter().filter(|(name, _)| !unused.contains_key(name.as_str()));
        let all = exports.iter().chain(used.map(|(_, text)| text));
        Ok(imports.text(&mentioned) + &all.map(|text| format!("\n{text}")).collect::<String>())
    }
}
