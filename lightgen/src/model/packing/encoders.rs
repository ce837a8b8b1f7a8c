//! Lowers a packing to ordinary functions, which every language prints as it does any other.
//!
//! Each kind gets one that takes the fields which it reads and returns the packed struct. What all
//! kinds write alike is one more, which theirs start from.

use std::rc::Rc;

use super::parameters::Parameters;
use super::sharing::{self, Draft, Write};
use crate::model::definitions::{
    Assignment, Call, Function, FunctionOrigin, Header, Local, Record, Statement, StructExpr,
    StructNode, StructType, Term, Usage, ValueType,
};
use crate::model::expr::Folded;

/// The common function, if the kinds share anything, and a call for each draft.
pub(super) fn lower(
    packing: &Header,
    record: &Rc<Record>,
    mut drafts: Vec<Draft>,
) -> Folded<(Option<Rc<Function>>, Vec<Call>)> {
    let every_input: Vec<Parameters> = drafts.iter().map(inputs_of).collect();
    let shared = sharing::take_shared(&mut drafts)?;
    let common = match drafts.first().filter(|_| !shared.is_empty()) {
        Some(first) => {
            let name = packing.name.span.with("common_slots".into());
            let draft = Draft { name, locals: first.locals.clone(), writes: shared };
            let doc = "The slots that every kind fills in the same way. The other lanes are zero.";
            Some(function(packing, doc, zeroed(record), draft)?)
        }
        None => None,
    };
    let calls = drafts.into_iter().zip(&every_input).map(|(draft, inputs)| {
        let mut start = zeroed(record);
        if let Some((function, parameters)) = &common {
            let arguments = parameters.arguments_among(inputs);
            let arguments = arguments.ok_or("a kind lacks a field of the common slots")?;
            start.node = StructNode::Call(Call { function: Rc::clone(function), arguments });
        }
        let (function, parameters) = function(packing, "", start, draft)?;
        Ok(Call { function, arguments: parameters.arguments() })
    });
    let calls = calls.collect::<Folded<_>>()?;
    Ok((common.map(|(function, _)| function), calls))
}

pub(super) fn zeroed(record: &Rc<Record>) -> StructExpr {
    StructExpr { ty: StructType::Struct(Rc::clone(record)), node: StructNode::Zeroed }
}

fn inputs_of(draft: &Draft) -> Parameters {
    let lets = draft.locals.iter().map(|(_, value)| value.clone());
    let values = draft.writes.iter().map(|write| Term::Number(write.value.clone()));
    Parameters::extract(&mut lets.chain(values).collect::<Vec<_>>())
}

/// The `let`s that the writes use, directly or through others.
fn needed_lets(Draft { locals, writes, .. }: &Draft) -> Vec<&(Local, Term)> {
    let mut wanted = Usage::of([], writes.iter().map(|write| &write.value)).locals;
    let mut needed = Vec::new();
    for entry @ (local, value) in locals.iter().rev() {
        if wanted.contains(&local.number) {
            wanted.extend(Usage::of([value], []).locals);
            needed.push(entry);
        }
    }
    needed.reverse();
    needed
}

/// The function that makes the draft's writes to the struct `start`.
fn function(
    packing: &Header,
    doc: &str,
    start: StructExpr,
    draft: Draft,
) -> Folded<(Rc<Function>, Parameters)> {
    let (lets, returns) = (needed_lets(&draft), ValueType::Struct(start.ty.clone()));
    let mut terms = vec![Term::Struct(start)];
    terms.extend(lets.iter().map(|(_, value)| value.clone()));
    terms.extend(draft.writes.iter().map(|write| Term::Number(write.value.clone())));
    let parameters = Parameters::extract(&mut terms);

    let mut terms = terms.into_iter();
    let Some(Term::Struct(start)) = terms.next() else {
        return Err("a packing has no struct".into());
    };
    let lets = lets.iter().zip(terms.by_ref());
    let mut body: Vec<Statement> = lets
        .map(|((local, _), value)| Statement::Let(parameters.renumbered(local), value))
        .collect();
    let writes = draft.writes.iter().zip(terms);
    let writes = writes.map(|(write, value)| Ok(Write { value: value.number()?, ..write.clone() }));
    let number = draft.locals.iter().map(|(local, _)| local.number + 1).max().unwrap_or(0);
    let packed = parameters.renumbered(&Local { name: "packed".into(), number });
    body.extend(fill(start, packed, writes.collect::<Folded<_>>()?));

    let header = Header {
        name: draft.name.span.with(format!("{}_of_{}", packing.name, draft.name)),
        doc: doc.into(),
        is_imported: packing.is_imported,
        uses: [].into(),
    };
    // Unlike a schema's function it has no limit on its size, since a packing has none.
    let (usage, origin) = (Usage::of_body(&body), FunctionOrigin::Packing);
    let function = Function {
        header,
        origin,
        parameters: parameters.declarations(),
        returns,
        body,
        usage,
        in_shaders: None,
    };
    Ok((Rc::new(function), parameters))
}

/// The statements that hold `start` in the local `packed`, make the `writes` and return it.
pub(super) fn fill(start: StructExpr, packed: Local, writes: Vec<Write>) -> Vec<Statement> {
    if writes.is_empty() {
        return vec![Statement::Return(Term::Struct(start))];
    }
    let (local, ty, record) = (packed.number, start.ty.clone(), Rc::clone(start.ty.record()));
    let assignments = writes.into_iter().map(|Write { place, value, adds_bits }| {
        Statement::Assign(Assignment {
            local,
            place: Some((Rc::clone(&record), place)),
            adds_bits,
            value,
        })
    });
    let result = Statement::Return(Term::Struct(StructExpr { ty, node: StructNode::Local(local) }));
    [Statement::Var(packed, Term::Struct(start))]
        .into_iter()
        .chain(assignments)
        .chain([result])
        .collect()
}
