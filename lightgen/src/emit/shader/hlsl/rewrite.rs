//! Rewrites code for what HLSL lacks: matrices that are made of columns, and constructors for
//! structs and arrays. Afterwards a matrix's constructor and its lanes go row by row.

use std::collections::{BTreeSet, HashMap, HashSet};

use crate::emit::shader::code::{
    Access, Expr, Function, Intrinsic, Parameter, Place, Statement, Type,
};
use crate::emit::shader::declarations::{Content, DeclaredRecord, Member, Shader};
use crate::emit::shader::family::Family;
use crate::model::{BinaryOp, Shape, Value};
use crate::naming::{Locals, Namespace};
use crate::scalar::Scalar;

/// The members of each struct, by its name.
type Structs = HashMap<String, Vec<Member>>;

pub(super) fn family(family: &mut Family<'_>) {
    let mut structs = Structs::new();
    for item in family.in_order().flat_map(|shader| &shader.items) {
        let declared: Vec<_> = match &item.content {
            Content::Struct(own) => own.helpers.iter().chain([&own.main]).collect(),
            Content::Decoders(own) => own.kinds.iter().map(|(slots, _)| slots).collect(),
            Content::Constants { .. } | Content::Function(_) => Vec::new(),
        };
        structs.extend(declared.into_iter().map(|own| (own.name.clone(), own.members.clone())));
    }
    // A pipeline declares a linked schema's blocks again.
    let linked = family.linked.iter_mut().map(|relative| &mut relative.shader);
    linked.chain([&mut family.own]).for_each(|own| shader(own, &structs));
}

fn shader(
    Shader { items, blocks, repeats, inputs, globals, .. }: &mut Shader<'_>,
    structs: &Structs,
) {
    let mut functions: Vec<&mut Function> = Vec::new();
    let mut records: Vec<&mut DeclaredRecord> = inputs.iter_mut().map(|(_, own)| own).collect();
    for item in items {
        match &mut item.content {
            Content::Constants { constants, .. } => {
                constants.iter_mut().for_each(|own| by_rows(&mut own.value))
            }
            Content::Struct(declared) => records.push(declared),
            Content::Function(function) => functions.push(function),
            Content::Decoders(own) => {
                functions.extend(
                    own.getters.iter_mut().chain(own.kinds.iter_mut().map(|(_, decoder)| decoder)),
                );
            }
        }
    }
    for block in blocks.iter_mut().chain(repeats) {
        records.push(&mut block.declared);
        functions.extend(&mut block.loading.setters);
    }
    functions.extend(records.into_iter().flat_map(|own| &mut own.functions));
    for function in functions {
        let parameters = function.parameters.iter();
        let mut taken: HashSet<String> = parameters
            .map(|(Parameter::Value(name, _) | Parameter::Index(name))| name.clone())
            .collect();
        let mut indices = BTreeSet::new();
        add_locals(&function.body, &mut taken, &mut indices);
        let mut rewriter = Rewriter { structs, globals, locals: Locals::new(taken) };
        let body = rewriter.block(std::mem::take(&mut function.body));
        // FXC and Slang let an index outlive its loop, so a second loop could not declare it again.
        let indices = indices
            .into_iter()
            .map(|name| Statement::Unset(name, Type::Numeric(Scalar::U32, Shape::Scalar)));
        function.body = indices.chain(body).collect();
    }
}

fn by_rows(value: &mut Value) {
    if let Shape::Matrix { rows, .. } = value.shape {
        value.lanes = in_rows(std::mem::take(&mut value.lanes), rows);
    }
}

fn in_rows<T>(by_columns: Vec<T>, rows: u8) -> Vec<T> {
    let mut lanes: Vec<_> = by_columns.into_iter().enumerate().collect();
    lanes.sort_by_key(|(index, _)| index % usize::from(rows));
    lanes.into_iter().map(|(_, lane)| lane).collect()
}

fn add_locals(block: &[Statement], names: &mut HashSet<String>, indices: &mut BTreeSet<String>) {
    for statement in block {
        match statement {
            Statement::Let(name, ..) | Statement::Var(name, ..) => _ = names.insert(name.clone()),
            Statement::If(_, then, otherwise) => {
                [then, otherwise].iter().for_each(|own| add_locals(own, names, indices))
            }
            Statement::Repeat(index, _, inner) => {
                names.insert(index.clone());
                indices.insert(index.clone());
                add_locals(inner, names, indices);
            }
            Statement::Assign(..)
            | Statement::Return(_)
            | Statement::Do(_)
            | Statement::Unset(..) => {}
        }
    }
}

struct Rewriter<'a> {
    structs: &'a Structs,
    globals: &'a Namespace,
    locals: Locals,
}

impl Rewriter<'_> {
    fn block(&mut self, statements: Vec<Statement>) -> Vec<Statement> {
        let (mut block, outer) = (Vec::new(), self.locals.count());
        for statement in statements {
            let mut value = |expr| self.expr(expr, &mut block);
            let rewritten = match statement {
                Statement::Let(name, ty, expr) | Statement::Var(name, ty, expr) => {
                    Statement::Var(name, ty, value(expr))
                }
                Statement::Assign(place, expr) => Statement::Assign(place, value(expr)),
                Statement::Return(expr) => Statement::Return(value(expr)),
                Statement::Do(expr) => Statement::Do(value(expr)),
                Statement::If(test, then, otherwise) => {
                    Statement::If(value(test), self.block(then), self.block(otherwise))
                }
                Statement::Repeat(index, count, inner) => {
                    Statement::Repeat(index, count, self.block(inner))
                }
                unset @ Statement::Unset(..) => unset,
            };
            block.push(rewritten);
        }
        self.locals.truncate(outer);
        block
    }

    /// `before` gets what must come first. No expression has an effect, so any part may go there.
    fn expr(&mut self, expr: Expr, before: &mut Vec<Statement>) -> Expr {
        let mut each = |parts: Vec<Expr>| {
            parts.into_iter().map(|part| self.expr(part, before)).collect::<Vec<_>>()
        };
        match expr {
            Expr::Number(mut value) | Expr::Bits(mut value)
                if matches!(value.shape, Shape::Matrix { .. }) =>
            {
                by_rows(&mut value);
                Expr::Number(value)
            }
            Expr::Construct(Type::Numeric(scalar, shape), parts) => {
                numeric((scalar, shape), each(parts))
            }
            Expr::Construct(ty @ Type::Named(_), parts) if !parts.is_empty() => {
                self.built(Expr::Construct(ty.clone(), parts), ty, before)
            }
            Expr::Array(entry, lengths, parts) => {
                let ty = Type::Array(Box::new(entry.clone()), lengths.clone());
                self.built(Expr::Array(entry, lengths, parts), ty, before)
            }
            Expr::Intrinsic(Intrinsic::Transpose, parts) => {
                match <[Expr; 1]>::try_from(each(parts)) {
                    Ok([Expr::Intrinsic(Intrinsic::Transpose, mut inner)]) if inner.len() == 1 => {
                        inner.remove(0)
                    }
                    Ok([only]) => only.transposed(),
                    Err(parts) => Expr::Intrinsic(Intrinsic::Transpose, parts),
                }
            }
            Expr::Intrinsic(intrinsic, parts) => Expr::Intrinsic(intrinsic, each(parts)),
            Expr::Call(name, parts) => Expr::Call(name, each(parts)),
            Expr::BlockMethod(name, parts) => Expr::BlockMethod(name, each(parts)),
            Expr::Part(base, access) => self.expr(*base, before).part(*access),
            Expr::Unary(op, operand) => Expr::unary(op, self.expr(*operand, before)),
            Expr::Binary(op, left, right) => {
                let (left, right) = (self.expr(*left, before), self.expr(*right, before));
                // Slang would take `a.b < c` for the start of a generic, if a `>` came later.
                if op == BinaryOp::Less && ends_in_member(&left) {
                    return Expr::binary(BinaryOp::Greater, right, left);
                }
                let is_shift = matches!(op, BinaryOp::ShiftLeft | BinaryOp::ShiftRight);
                Expr::binary(op, if is_shift { sized(left) } else { left }, right)
            }
            Expr::Conditional(parts) => {
                let [test, yes, no] = parts.map(|part| self.expr(part, before));
                Expr::conditional(test, sized(yes), no)
            }
            other => other,
        }
    }

    /// A new variable of the type `ty`, which holds what the constructor gives.
    fn built(&mut self, constructor: Expr, ty: Type, before: &mut Vec<Statement>) -> Expr {
        let name = loop {
            let name = self.locals.declare(self.locals.count(), "result");
            if !self.globals.has(&name) {
                break name;
            }
        };
        before.push(match ty {
            Type::Named(_) => {
                Statement::Var(name.clone(), ty.clone(), Expr::Construct(ty, Vec::new()))
            }
            _ => Statement::Unset(name.clone(), ty),
        });
        self.fill(&Place { variable: name.clone(), path: Vec::new() }, constructor, before);
        Expr::Name(name)
    }

    fn fill(&mut self, place: &Place, value: Expr, before: &mut Vec<Statement>) {
        let parts: Vec<(Access, Expr)> = match value {
            Expr::Array(_, _, entries) => {
                (0..).map(|index| Access::Index(Expr::Integer(index))).zip(entries).collect()
            }
            Expr::Construct(Type::Named(name), values) if !values.is_empty() => {
                let members = self.structs.get(&name).into_iter().flatten().zip(values);
                let data = members.filter(|(member, _)| !member.is_padding);
                data.map(|(member, value)| (Access::Member(member.name.clone()), value)).collect()
            }
            other => {
                let value = self.expr(other, before);
                return before.push(Statement::Assign(place.clone(), value));
            }
        };
        for (access, part) in parts {
            let mut inner = place.clone();
            inner.path.push(access);
            self.fill(&inner, part, before);
        }
    }
}

fn numeric((scalar, shape): (Scalar, Shape), parts: Vec<Expr>) -> Expr {
    match shape {
        Shape::Matrix { rows, .. } if parts.len() == shape.lanes() => {
            Expr::Construct(Type::Numeric(scalar, shape), in_rows(parts, rows))
        }
        Shape::Matrix { columns, rows } if parts.len() > 1 => {
            let turned = Shape::Matrix { columns: rows, rows: columns };
            Expr::Construct(Type::Numeric(scalar, turned), parts).transposed()
        }
        _ => Expr::Construct(Type::Numeric(scalar, shape), parts),
    }
}

fn ends_in_member(expr: &Expr) -> bool {
    match expr {
        Expr::Part(_, access) => !matches!(**access, Access::Index(_)),
        Expr::Unary(_, last) | Expr::Binary(_, _, last) => ends_in_member(last),
        Expr::Construct(_, parts) => matches!(&parts[..], [only] if ends_in_member(only)),
        _ => false,
    }
}

/// DXC gives an integer with no suffix 64 bits, unless the other operand has a type.
fn sized(operand: Expr) -> Expr {
    match &operand {
        Expr::Number(value) | Expr::Bits(value)
            if (value.scalar(), value.shape) == (Scalar::I32, Shape::Scalar) =>
        {
            Expr::Construct(Type::Numeric(Scalar::I32, Shape::Scalar), vec![operand])
        }
        _ => operand,
    }
}
