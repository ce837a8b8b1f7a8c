//! Calls of functions and constructors.

use std::rc::Rc;

use super::Checker;
use crate::diagnostic::Diagnostic;
use crate::keyword::Keyword;
use crate::model::definitions::{
    Call, Function, Record, StructExpr, StructNode, StructType, Term, Type, Typed, ValueType,
};
use crate::model::expr::builtins::Builtin;
use crate::model::expr::interpret::Frame;
use crate::model::expr::op::Op;
use crate::model::expr::undefined::Undefined;
use crate::model::expr::value::Value;
use crate::model::fault::{Resolved, fault, located};
use crate::model::scope::{Definition, packings_of_writer};
use crate::model::shape::{Shape, numeric_type};
use crate::syntax::{Expr, ItemKind, TypeExpr, packing_key};

impl Checker<'_> {
    pub(super) fn call(
        &self,
        callee: &TypeExpr,
        arguments: &[Expr],
        expr: &Expr,
    ) -> Resolved<Term> {
        let op = match self.scope.callable(&callee.name)?.filter(|_| callee.element.is_none()) {
            Some(Definition::Function(function)) => {
                return self.function(&function, arguments, expr);
            }
            Some(Definition::Struct(record)) => return self.structure(&record, arguments, expr),
            Some(Definition::Packing(packing)) => {
                return self.writer(&packing, &callee.name, arguments, expr);
            }
            _ => self.operation(callee)?,
        };
        self.apply(
            op,
            arguments.iter().map(|argument| self.check(argument)).collect::<Resolved<_>>()?,
            expr,
        )
    }

    fn operation(&self, callee: &TypeExpr) -> Resolved<Op> {
        let name = callee.name.value.as_str();
        if callee.element.is_none() {
            if let Some(shape) = Shape::from_name(name) {
                return Ok(Op::Construct(None, shape));
            }
            if numeric_type(name).is_none() {
                return Ok(Op::Builtin(
                    Builtin::from_word(name).ok_or_else(|| self.unknown_function(callee))?,
                ));
            }
        }
        if let ("bitcast", Some(to), true) = (name, &callee.element, self.scope.is_library) {
            return Ok(Op::Bitcast(self.scope.ty(to)?.lanes().0));
        }
        match self.scope.ty(callee)? {
            Type::Numeric(scalar, shape) if !scalar.is_narrow() => {
                Ok(Op::Construct(Some(scalar), shape))
            }
            other => located(
                Err(format!("an expression cannot make a value of type `{other}`")),
                &callee.span,
            ),
        }
    }

    fn unknown_function(&self, callee: &TypeExpr) -> Diagnostic {
        let name = &callee.name.value;
        let error = Diagnostic::error(format!("unknown function `{name}`")).at(&callee.span);
        if let Some(library) = crate::syntax::library_with(name) {
            return error.help(format!("add `import = [\"{library}\"]` at the top of this file"));
        }
        let in_hlsl = [("lerp", "mix"), ("frac", "fract"), ("rsqrt", "inverseSqrt")];
        if let Some((_, here)) = in_hlsl.iter().find(|(own, _)| own == name) {
            return error.help(format!("functions are named as in WGSL: write `{here}`"));
        }
        if self.scope.declarations.contains_key(packing_key(name).as_str()) {
            return error.help(format!(
                "a function makes a packed struct with an encoder, such as `{name}_from_Kind`"
            ));
        }
        let is_struct = |stem: &&str| {
            self.scope.names(|kind| matches!(kind, ItemKind::Struct(_))).any(|own| own == *stem)
        };
        if let Some(record) = packings_of_writer(name).find(is_struct) {
            return error.help(format!(
                "a struct's encoders are for shaders; a function makes one with `{record}(...)`"
            ));
        }
        if name == "log10" {
            return error.help("write `log(x) / log(10)`");
        }
        let declared = self.scope.names(|kind| matches!(kind, ItemKind::Function(_)));
        error.suggest(name, declared.chain(Builtin::ALL.iter().map(|builtin| builtin.word())))
    }

    fn arguments(
        &self,
        parameters: &[(&str, ValueType)],
        arguments: &[Expr],
        callee: &str,
        expr: &Expr,
    ) -> Resolved<Vec<Term>> {
        if arguments.len() != parameters.len() {
            let listed: Vec<String> =
                parameters.iter().map(|(name, ty)| format!("{name}: {ty}")).collect();
            let (wanted, given) = (parameters.len(), arguments.len());
            let message = format!(
                "`{callee}` takes {wanted} argument{}, not {given}",
                if wanted == 1 { "" } else { "s" }
            );
            return fault(message, &expr.span, format!("it is `{callee}({})`", listed.join(", ")));
        }
        arguments
            .iter()
            .zip(parameters)
            .map(|(argument, (_, ty))| self.pass(argument, ty))
            .collect()
    }

    fn function(&self, function: &Rc<Function>, arguments: &[Expr], expr: &Expr) -> Resolved<Term> {
        let parameters: Vec<_> = function
            .parameters
            .iter()
            .map(|(local, ty)| (local.name.as_str(), ty.clone()))
            .collect();
        let arguments =
            self.arguments(&parameters, arguments, &function.header.name.value, expr)?;
        let are_known = arguments.iter().all(|argument| {
            matches!(argument, Term::Number(typed) if typed.is_constant() && !typed.value.is_host_only())
        });
        let is_watched = are_known && !self.scope.is_host_only && !function.usage.is_host_only;
        let (folding, cost) = (self.scope.folding, function.usage.size);
        let fold = |call: &Typed| -> Resolved<Value> {
            let value = located(Frame::folding().number(call), &expr.span)?;
            let overflow = value.is_host_only().then_some(Undefined::Overflow);
            if let Some(undefined) = value.undefined.or(overflow).filter(|_| is_watched) {
                folding.report(undefined.warning(&expr.span));
            }
            Ok(value)
        };
        match (Call { function: Rc::clone(function), arguments }).into_term() {
            Term::Number(call) if self.variables.is_none() => {
                folding.spend(cost, &expr.span)?;
                let value = fold(&call)?;
                Ok(Term::Number(Typed::constant(Value::new(
                    value.element,
                    value.shape,
                    value.lanes,
                ))))
            }
            // The call stays for a shader to make, and is run here only for its warning.
            Term::Number(call) if is_watched && folding.can_spare(cost) => {
                fold(&call).map(|_| Term::Number(call))
            }
            Term::Struct(_) if self.variables.is_none() => {
                located(Err(NO_CONSTANT_STRUCT.into()), &expr.span)
            }
            call => Ok(call),
        }
    }

    fn structure(&self, record: &Rc<Record>, arguments: &[Expr], expr: &Expr) -> Resolved<Term> {
        if self.variables.is_none() {
            return located(Err(NO_CONSTANT_STRUCT.into()), &expr.span);
        }
        self.scope.check_constructible(record, &expr.span)?;
        let parameters = record.fields.iter().map(|field| {
            let (scalar, shape) = field.ty.lanes();
            (field.name.value.as_str(), ValueType::Number(scalar, shape))
        });
        let fields =
            self.arguments(&parameters.collect::<Vec<_>>(), arguments, &record.name().value, expr)?;
        // A field with a format is rounded at once, so that the host reads what a shader will.
        let fields =
            fields.into_iter().zip(&record.fields).map(|(value, field)| match &field.coding {
                Some(coding) => coding.rounded(value.number()?),
                None => value.number(),
            });
        let fields = located(fields.collect(), &expr.span)?;
        Ok(Term::Struct(StructExpr {
            ty: StructType::Struct(Rc::clone(record)),
            node: StructNode::Construct(fields),
        }))
    }
}

pub(super) const NO_CONSTANT_STRUCT: &str = "a constant expression cannot make a struct";
