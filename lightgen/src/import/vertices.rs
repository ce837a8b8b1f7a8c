//! A vertex for each run of a shader's inputs whose locations follow one another.

use std::fmt::Write;

use super::losses::Losses;
use super::names::Names;
use crate::foreign::Input;
use crate::limits::HIGHEST_PLACE;
use crate::model::Shape;
use crate::scalar::Scalar;

struct Run<'a> {
    owner: Option<&'a str>,
    locations: std::ops::Range<u64>,
    names: Names,
    fields: String,
}

pub(super) fn tables(inputs: &[Input], names: &mut Names, losses: &mut Losses) -> String {
    let unplaced = inputs.iter().filter(|input| input.location.is_none());
    losses.note_each("inputs with no location are left out", unplaced.flat_map(|own| &own.name));
    let mut placed: Vec<_> = inputs.iter().filter_map(|own| Some((own, own.location?))).collect();
    placed.sort_by_key(|(input, location)| (&input.owner, *location));
    let mut runs: Vec<Run<'_>> = Vec::new();
    for (input, location) in placed {
        let wish = input.name.clone().unwrap_or(format!("location{location}"));
        let is_held = |(scalar, shape): &(Scalar, Shape)| match scalar {
            Scalar::F16 => !matches!(shape, Shape::Matrix { .. }),
            other => matches!(other, Scalar::F32 | Scalar::I32 | Scalar::U32),
        };
        let Some((scalar, shape)) = input.ty.filter(is_held).filter(|_| location <= HIGHEST_PLACE)
        else {
            let cause = "no vertex has such a type, or such a location";
            losses.left_out(&format!("input `{wish}`"), input.span.as_ref(), cause);
            continue;
        };
        if matches!(shape, Shape::Matrix { .. }) {
            losses.note(format!("input `{wish}` arrives as columns, with a getter"));
        }
        let owner = input.owner.as_deref();
        let mut run =
            runs.pop_if(|run| run.owner == owner && run.locations.end == location).unwrap_or(Run {
                owner,
                locations: location..location,
                names: Names::default(),
                fields: String::new(),
            });
        // In GLSL a field is a global too.
        let name = run.names.field(&names.input(wish.rsplit('.').next().unwrap_or_default()));
        (name != wish).then(|| losses.note(format!("input `{wish}` is called `{name}`")));
        _ = writeln!(run.fields, "  \"{name}: {}\",", shape.spell(&scalar.to_string()));
        run.locations.end +=
            if let Shape::Matrix { columns, .. } = shape { columns.into() } else { 1 };
        runs.push(run);
    }
    let tables = runs.into_iter().map(|Run { owner, locations, fields, .. }| {
        losses.note(
            "a shader does not say how a vertex is stored: give each its `step` and its formats"
                .into(),
        );
        let name = names.vertex(owner.unwrap_or("Vertex"));
        let first =
            (locations.start > 0).then(|| format!("first_location = {}\n", locations.start));
        format!("\n[vertex.{name}]\n{}fields = [\n{fields}]\n", first.unwrap_or_default())
    });
    tables.collect()
}
