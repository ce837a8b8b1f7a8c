//! The fields of a struct or a buffer.

use std::collections::HashMap;
use std::rc::Rc;

use super::definitions::{Coding, Field, Header, Nesting, Record, Role, Type};
use super::fault::{Resolved, fault, report, report_all};
use super::scope::Scope;
use super::shape::Shape;
use super::{defaults, storage};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::keyword::{Overflow, Space};
use crate::limits;
use crate::scalar::Scalar;
use crate::source::{Name, Span};
use crate::syntax::{self, ItemKind, TypeExpr};

/// `space` is `None` for a struct.
pub(super) fn record(
    mut header: Header,
    record: &syntax::Record,
    space: Option<Space>,
    scope: Scope<'_>,
    diagnostics: &mut Diagnostics,
) -> Resolved<Record> {
    let siblings = Siblings::new(&record.fields, space, diagnostics);
    let size_pin = report(scope.bytes(record.size.as_ref(), "`size`"), diagnostics).flatten();
    let fields = record.fields.iter().map(|field| Ok(Rc::new(siblings.field(field, scope)?)));
    let fields = report_all(fields, diagnostics)?;
    check_flattened_once(&fields)?;
    check_distinct(fields.iter().flat_map(|field| &field.hoisted), &fields, diagnostics)?;
    header
        .uses
        .extend(fields.iter().filter_map(|field| Some(field.points_to.as_ref()?.value.clone())));
    let nesting = nesting(&header.name, &fields)?;
    record.write.iter().try_for_each(|key| check_writable(&header.name, nesting, key))?;
    Ok(Record {
        header,
        fields,
        rule: record.rule.as_ref().map(|rule| rule.value),
        aliases: record.aliases.clone(),
        size_pin,
        is_written: record.write.is_some(),
        is_vertex: false,
        nesting,
    })
}

/// An encoder takes and returns the whole struct.
pub(super) fn check_writable(name: &Name, nesting: Nesting, key: &Span) -> Resolved<()> {
    let problem = match nesting.value_count {
        _ if nesting.has_atomic => "it holds an atomic, which a shader cannot copy".into(),
        _ if nesting.has_small_integer => "it holds a small integer".into(),
        _ if nesting.has_reference => "it holds a buffer reference".into(),
        count if count > limits::WRITTEN_VALUES => {
            format!("it holds over {} values", limits::WRITTEN_VALUES)
        }
        _ => return Ok(()),
    };
    fault(
        format!("`{name}` can have no encoder: {problem}"),
        key,
        "put the fields that shaders encode in a struct of their own",
    )
}

/// The fields of a light, or those that a kind adds to the `common` ones.
pub(super) fn of_light(
    written: &[syntax::Field],
    common: &[Rc<Field>],
    scope: Scope<'_>,
    diagnostics: &mut Diagnostics,
) -> Resolved<Vec<Rc<Field>>> {
    let siblings = Siblings::new(written, None, diagnostics);
    let fields = written.iter().map(|written| {
        let field = siblings.field(written, scope)?;
        let is_placed = field.offset.is_some() || field.align.is_some() || field.size.is_some();
        if field.role != Role::Value || is_placed || written.format.is_some() || field.dense {
            let help = "a light exists only on the host; its fields take `name`, `type`, `default` and `doc`";
            return fault(format!("`{}` says how it is stored", field.name), &field.name.span, help);
        }
        check_packable(&field)?;
if ["kind", "slots"].contains(&field.name.value.as_str()) {
            let help = "JSON and `when_empty` use that key; choose another name";
            return fault(format!("a light cannot have a field named `{}`", field.name), &field.name.span, help);
        }
        Ok(Rc::new(field))
    });
    let fields = report_all(fields, diagnostics)?;
    check_distinct(fields.iter(), common, diagnostics)?;
    Ok(fields)
}

/// Packings are made of expressions, which have neither small integers nor references.
pub(super) fn check_packable(field: &Field) -> Resolved<()> {
    let holds_reference =
        matches!(field.ty.innermost(), Type::Struct(own) if own.nesting.has_reference);
    if field.ty.has_small_integer() || holds_reference || field.points_to.is_some() {
        let message = format!(
            "a light or a packing cannot have `{}`, a small integer or a reference",
            field.name
        );
        return fault(
            message,
            &field.ty_span,
            "use `u32` or `i32`, which a slot with `format = \"bits8\"` stores in a byte",
        );
    }
    Ok(())
}

fn same_name(name: &Name, other: &Name) -> Diagnostic {
    let error = Diagnostic::error(format!("two fields are named `{name}`"));
    error.at(&name.span).label(&other.span, "the other one").help("rename one")
}

fn check_flattened_once(fields: &[Rc<Field>]) -> Resolved<()> {
    let mut structs = HashMap::new();
    for field in fields.iter().filter(|field| !field.hoisted.is_empty()) {
        let name = field.ty.innermost().to_string();
        if let Some(first) = structs.insert(name.clone(), &field.name) {
            let error = Diagnostic::error(format!(
                "`{name}` is flattened twice, so its members' names would repeat"
            ));
            let error = error.at(&field.name.span).label(&first.span, "the other one");
            return Err(error.help("leave one unflattened, or give it a struct of its own").into());
        }
    }
    Ok(())
}

/// Checks that the `added` fields have names of their own.
fn check_distinct<'a>(
    added: impl Iterator<Item = &'a Rc<Field>>,
    fields: &'a [Rc<Field>],
    diagnostics: &mut Diagnostics,
) -> Resolved<()> {
    let kept = fields.iter().filter(|field| field.hoisted.is_empty());
    let mut names: HashMap<&str, &Name> =
        kept.map(|field| (field.name.value.as_str(), &field.name)).collect();
    let clashes = added.filter_map(|field| {
        Some(same_name(&field.name, names.insert(&field.name.value, &field.name)?))
    });
    report_all(clashes.map(|error| Resolved::<()>::Err(error.into())), diagnostics).map(drop)
}

fn nesting(name: &Name, fields: &[Rc<Field>]) -> Resolved<Nesting> {
    let mut total = Nesting::default();
    for field in fields {
        let inner = match field.ty.innermost() {
            Type::Struct(record) => record.nesting,
            other => Nesting {
                value_count: 1,
                has_atomic: matches!(other, Type::Atomic(_)),
                has_wide_scalar: other.lanes().0.size() == 8,
                has_small_integer: other.lanes().0.is_small(),
                ..Nesting::default()
            },
        };
        total.depth = total.depth.max(1 + field.ty.array_depth() + inner.depth);
        total.field_count = total.field_count.saturating_add(1 + inner.field_count);
        let values = field.ty.lengths().fold(inner.value_count, u64::saturating_mul);
        total.value_count = total.value_count.saturating_add(values);
        total.has_atomic |= inner.has_atomic;
        total.has_small_integer |= inner.has_small_integer;
        total.has_reference |= inner.has_reference || field.points_to.is_some();
        total.has_wide_scalar |= inner.has_wide_scalar;
    }
    if total.depth > limits::TYPE_DEPTH {
        let message = format!("`{name}` nests more than {} structs and arrays", limits::TYPE_DEPTH);
        return fault(message, &name.span, "flatten some of them");
    }
    if fields.len() > limits::OWN_FIELD_COUNT {
        let message = format!("`{name}` has over {} fields", limits::OWN_FIELD_COUNT);
        return fault(message, &name.span, "use arrays for fields that repeat");
    }
    if total.field_count > limits::FIELD_COUNT {
        let message =
            format!("`{name}` has over {} fields, counting nested ones", limits::FIELD_COUNT);
        return fault(message, &name.span, "use arrays for fields that repeat");
    }
    Ok(total)
}

/// It is only looked up, and not resolved, since a reference may lead back to its holder.
fn referent(name: &Name, field: &syntax::Field, ty: &Type, scope: Scope<'_>) -> Resolved<Name> {
    if !matches!(ty.innermost(), Type::Numeric(Scalar::U64, Shape::Scalar))
        || field.count_of.is_some()
    {
        return fault(
            "`points_to` is for an address",
            &field.ty.span,
            "use a `u64`, or an array of them",
        );
    }
    let is_reference = |kind: &ItemKind| matches!(kind, ItemKind::Buffer(_, binding) if binding.reference.is_some());
    if scope.names(is_reference).any(|own| own == name.value) {
        return Ok(name.clone());
    }
    let error = Diagnostic::error(format!("there is no buffer `{name}` with `reference = true`"));
    Err(error.at(&name.span).suggest(&name.value, scope.names(is_reference)).into())
}

/// What a field's meaning depends on besides its own keys.
struct Siblings<'a> {
    fields: &'a [syntax::Field],
    by_name: HashMap<&'a str, &'a syntax::Field>,
    counted: Vec<&'a str>,
    space: Option<Space>,
}

fn is_array(field: &syntax::Field) -> bool {
    field.ty.name.value == "array"
}

/// The `T` of an `option<T>`.
fn optional_type(field: &syntax::Field) -> Option<&TypeExpr> {
    field
        .ty
        .element
        .as_deref()
        .filter(|_| field.ty.name.value == "option" && field.ty.length.is_none())
}

impl<'a> Siblings<'a> {
    fn new(
        fields: &'a [syntax::Field],
        space: Option<Space>,
        diagnostics: &mut Diagnostics,
    ) -> Self {
        let mut by_name = HashMap::new();
        for field in fields {
            if let Some(first) = by_name.insert(field.name.value.as_str(), field) {
                diagnostics.push(same_name(&field.name, &first.name));
            }
        }
        let counted =
            fields.iter().filter_map(|field| Some(field.count_of.as_ref()?.value.as_str()));
        Self { fields, by_name, counted: counted.collect(), space }
    }

    fn field(&self, field: &syntax::Field, scope: Scope<'_>) -> Resolved<Field> {
        let ty = scope.ty(optional_type(field).unwrap_or(&field.ty))?;
        self.check_runtime_array(field, &ty)?;
        self.check_row_major(field, &ty)?;
        self.check_small_integers(field, &ty)?;
        let role = self.role(field, &ty)?;
        let default = match (&field.default, &role) {
            (None, _) => None,
            (Some(init), Role::Value | Role::Optional) => {
                Some(defaults::host_value(init, &ty, scope)?)
            }
            (Some(init), Role::List(_)) => {
                let help = "a list starts empty; put defaults on the fields of its entries";
                return fault("a list cannot have a default", init.span(), help);
            }
            (Some(init), Role::Count { .. }) => {
                let help = "the packer writes the list's length here; remove the key";
                return fault("a count cannot have a default", init.span(), help);
            }
        };
        let align = scope.bytes(field.align.as_ref(), "`align`")?;
        if let Some(align) = align.as_ref().filter(|align| !align.value.is_power_of_two()) {
            let message = format!("`align` must be a power of two, but this is {}", align.value);
            return fault(message, &align.span, "use 4, 8, 16 and so on, or set `offset`");
        }
        let mut resolved = Field {
            doc: field.doc.clone(),
            role,
            default,
            offset: scope.bytes(field.offset.as_ref(), "`offset`")?,
            align,
            size: scope.bytes(field.size.as_ref(), "`size`")?,
            row_major: field.row_major.is_some(),
            format: field.format.as_ref().map(|format| format.value),
            coding: Coding::of(field, &ty)?,
            dense: storage::check_dense(field, &ty)?,
            points_to: field
                .points_to
                .as_ref()
                .map(|name| referent(name, field, &ty, scope))
                .transpose()?,
            ..Field::plain(&field.name, ty, &field.ty.span)
        };
        resolved.hoisted = storage::hoist(field, &resolved, self.space)?;
        resolved.packing = storage::packing(&resolved, self.space, scope)?;
        let when_empty =
            field.when_empty.as_ref().map(|init| storage::when_empty(init, &resolved, scope));
        resolved.when_empty = when_empty.transpose()?;
        Ok(resolved)
    }

    fn check_runtime_array(&self, field: &syntax::Field, ty: &Type) -> Resolved<()> {
        let is_last = self.fields.last().is_some_and(|last| std::ptr::eq(last, field));
        let (rule, way_out) = match self.space {
            _ if !ty.is_runtime_array() => return Ok(()),
            _ if optional_type(field).is_some() => {
                ("cannot be optional", "make it a list with a count")
            }
            None => ("cannot be in a struct", "move it to the end of a storage buffer"),
            Some(Space::Uniform | Space::Push | Space::Loose | Space::Vertex) => {
                ("needs a storage buffer", "use `space = \"storage\"`")
            }
            _ if !is_last => ("must be the last field", "move it to the end"),
            _ if field.size.is_some() => ("cannot have a `size`", "remove that key"),
            _ => return Ok(()),
        };
        let help = format!("{way_out}, or give it a length: `array<T, N>`");
        fault(format!("an array with no length {rule}"), &field.ty.span, help)
    }

    fn check_small_integers(&self, field: &syntax::Field, ty: &Type) -> Resolved<()> {
        let conflicts = [
            (self.space == Some(Space::Loose), "be a loose uniform"),
            (field.flatten.is_some(), "be flattened"),
            (field.format.is_some(), "have a format"),
        ];
        match conflicts.iter().find(|(is_so, _)| *is_so && ty.has_small_integer()) {
            Some((_, what)) => fault(
                format!("a small integer cannot {what}"),
                &field.ty.span,
                "use `u32` or `i32`",
            ),
            None => Ok(()),
        }
    }

    fn check_row_major(&self, field: &syntax::Field, ty: &Type) -> Resolved<()> {
        let Some(span) = &field.row_major else { return Ok(()) };
        if !matches!(ty.innermost(), Type::Numeric(_, Shape::Matrix { .. })) {
            let message = format!("`row_major` is for matrices, but `{}` is `{ty}`", field.name);
            return fault(message, span, "remove the key");
        }
        Ok(())
    }

    fn role(&self, field: &syntax::Field, ty: &Type) -> Resolved<Role> {
        if let Some(overflow) = field.overflow.as_ref().filter(|_| !is_array(field)) {
            let message = format!("`overflow` is for arrays, but `{}` is `{ty}`", field.name);
            return fault(message, &overflow.span, "move the key to the list itself");
        }
        if let Some(list) = &field.count_of {
            return self.count(field, ty, list);
        }
        if optional_type(field).is_some() {
            return Ok(Role::Optional);
        }
        let is_counted = is_array(field) && self.counted.contains(&field.name.value.as_str());
        Ok(match &field.overflow {
            Some(overflow) => Role::List(overflow.value),
            None if is_counted || ty.is_runtime_array() => Role::List(Overflow::Error),
            None => Role::Value,
        })
    }

    fn count(&self, field: &syntax::Field, ty: &Type, list: &Name) -> Resolved<Role> {
        let is_countable =
            |field: &syntax::Field| is_array(field) || optional_type(field).is_some();
        let sibling = self.by_name.get(list.value.as_str());
        let Some(counted) = sibling.filter(|sibling| is_countable(sibling)) else {
            let problem = match sibling {
                Some(_) => {
                    format!("`{list}` is neither an array nor an option, so it has no count")
                }
                None => format!("there is no field `{list}` to count"),
            };
            let choices = self
                .fields
                .iter()
                .filter(|field| is_countable(field))
                .map(|field| field.name.value.as_str());
            return Err(Diagnostic::error(problem)
                .at(&list.span)
                .suggest(&list.value, choices)
                .into());
        };
        let can_count =
            |scalar: Scalar| !scalar.is_narrow() && (scalar != Scalar::Bool || !is_array(counted));
        let suits = match *ty {
            Type::Numeric(scalar, Shape::Scalar) => can_count(scalar),
            Type::Atomic(_) => is_array(counted),
            _ => false,
        };
        if optional_type(field).is_some() || !suits {
            let help =
                "use `u32`, `i32` or `f32`; a list's may also be an atomic, and an option's `bool`";
            return fault(
                format!("this count cannot be `{}`", field.ty.span.text()),
                &field.ty.span,
                help,
            );
        }
        Ok(Role::Count { list: list.value.clone() })
    }
}
