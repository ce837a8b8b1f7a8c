//! Compares what Slang reflects for Direct3D with a buffer's offsets.
//!
//! Names may have been escaped or split, so this compares where values start. Which value is
//! which is shown by running the same text.

use std::collections::BTreeSet;

use serde_json::Value;

/// Of the first two entries of each array. The `fields` are as `lightgen layout --json` has them.
fn expected_starts(fields: &Value, base: u64, starts: &mut BTreeSet<u64>) {
    for field in fields.as_array().unwrap() {
        let (offset, size) =
            (base + field["offset"].as_u64().unwrap(), field["size"].as_u64().unwrap());
        let second = field["stride"]
            .as_u64()
            .filter(|stride| field["dense"] != true && (size == 0 || size > *stride));
        for start in [offset].into_iter().chain(second.map(|stride| offset + stride)) {
            match &field["fields"] {
                Value::Null => _ = starts.insert(start - start % 4),
                inner => expected_starts(inner, start, starts),
            }
        }
    }
}

/// `is_words` where small integers lie anywhere inside.
fn reflected_starts(ty: &Value, (base, is_words): (u64, bool), starts: &mut BTreeSet<u64>) {
    let number = |value: &Value| value.as_u64().unwrap();
    match ty["kind"].as_str().unwrap() {
        "struct" => {
            let fields = ty["fields"].as_array().unwrap().iter();
            for field in fields.filter(|field| !field["name"].as_str().unwrap().starts_with("pad_"))
            {
                let is_words = field["name"].as_str().unwrap().contains("words");
                reflected_starts(
                    &field["type"],
                    (base + number(&field["binding"]["offset"]), is_words),
                    starts,
                );
            }
        }
        "array" => {
            for index in 0..number(&ty["elementCount"]).min(if is_words { u64::MAX } else { 2 }) {
                reflected_starts(
                    &ty["elementType"],
                    (base + index * number(&ty["uniformStride"]), is_words),
                    starts,
                );
            }
        }
        "vector" if is_words => starts.extend((0..4).map(|lane| base + 4 * lane)),
        _ => _ = starts.insert(base),
    }
}

/// Says whether the `parameter` has members at all, which one that loaders read has not.
pub fn assert_reflected(buffer: &Value, parameter: &Value) -> bool {
    let (ty, mut found) = (&parameter["type"], BTreeSet::new());
    let is_structured = ty["baseShape"] == "structuredBuffer";
    if ty["baseShape"] == "byteAddressBuffer" || ty.to_string().contains("lightgen_words") {
        return false;
    }
    // A schema may have padding of its own.
    let ty = &match buffer.to_string().contains("\"pad_") {
        true => serde_json::from_str(&ty.to_string().replace("\"pad_", "\"own_")).unwrap(),
        false => ty.clone(),
    };
    reflected_starts(
        &ty[if is_structured { "resultType" } else { "elementType" }],
        (0, false),
        &mut found,
    );
    let mut expected = BTreeSet::new();
    expected_starts(&buffer["fields"], 0, &mut expected);
    if is_structured {
        // Slang gives no stride, and a generated entry ends with its last member, at its widest scalar's alignment.
        let entry = &ty["resultType"];
        let last =
            entry["fields"].as_array().and_then(|fields| fields.last()).map(|own| &own["binding"]);
        let end = last.map(|own| own["offset"].as_u64().unwrap() + own["size"].as_u64().unwrap());
        let is_wide =
            ["uint64", "\"int64", "float64"].iter().any(|own| entry.to_string().contains(own));
        let end = end.map(|end| end.next_multiple_of(if is_wide { 8 } else { 4 }));
        let stride = end.or(buffer["fields"][0]["stride"].as_u64()).unwrap();
        expected = expected.into_iter().map(|start| start % stride.max(4)).collect();
    }
    assert!(expected.is_subset(&found), "{expected:?} are not among {found:?}, in {parameter}");
    true
}

/// Each member that DXC lists must be where the generated text, which running it has confirmed, says.
pub fn assert_as_noted(source: &str, offsets: &[(String, u64)]) {
    for (name, offset) in offsets {
        let declarations = source
            .lines()
            .filter(|line| [';', '['].iter().any(|end| line.contains(&format!(" {name}{end}"))));
        let noted: Vec<_> = declarations
            .filter_map(|line| {
                // A block's own variable has no note.
                let note = line.split_once("// at ").map_or("0", |(_, note)| note);
                note.split(':').next()?.parse::<u64>().ok()
            })
            .collect();
        assert!(
            noted.is_empty() || noted.contains(offset),
            "DXC has `{name}` at {offset} in\n{source}"
        );
    }
}
