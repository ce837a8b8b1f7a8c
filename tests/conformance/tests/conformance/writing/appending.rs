//! A list whose atomic count a shader has run past its capacity.

use std::fs;

use lightgen::commands;
use lightgen_conformance::{Dialect, Generated, Gpu, Input, Node, Program, include, workspace};
use serde_json::{Value, json};

use super::SCHEMA;

/// The buffer with room for two lights, after a shader has appended five lights and seven ids.
fn appended(generated: &Generated, gpu: &Gpu) -> Vec<u8> {
    const SIZE: usize = 32 + 2 * 32;
    let append = "fn append() -> u32 {
        for (var n = 0u; n < 7; n++) {
            let id = atomicAdd(&visible.bin.count, 1);
            if id < 3 { visible.bin.ids[id] = 10 + n; }
        }
        for (var n = 1; n <= 5; n++) {
            var panel: GpuLampPanel;
            panel.area = f32(n);
            let index = atomicAdd(&visible.count, 1u);
            if index < arrayLength(&visible.lamps) { visible.lamps[index] = GpuLamp_from_Panel(panel); }
        }
        return 0u;
    }";
    let header = ["append()", "u32(atomicLoad(&visible.bin.count))"].map(String::from).into_iter();
    let ids = (0..3).map(|index| format!("visible.bin.ids[{index}]"));
    let count = ["atomicLoad(&visible.count)", "0u", "0u", "0u"].map(String::from);
    let lanes = (0..16).map(|word| {
        format!(
            "bitcast<u32>(visible.lamps[{}].lanes_{}[{}])",
            word / 8,
            ["a", "b"][word / 4 % 2],
            word % 4
        )
    });
    let expressions: Vec<String> = header.chain(ids).chain(count).chain(lanes).collect();
    let source = generated.joined("Visible", "wgsl") + append;
    let words = gpu.read_wgsl(&source, Input::Writable(0, &[0; SIZE]), &expressions);
    words[1..].iter().flat_map(|word| word.to_le_bytes()).collect()
}

#[test]
fn every_host_gives_the_entries_and_says_how_many_had_no_room() {
    let Some(gpu) = Gpu::vulkan() else { return };
    let generated = Generated::from_file(&workspace().join(SCHEMA), &[]).unwrap();
    let (bytes, file) = (appended(&generated, &gpu), generated.folder().join("visible.bin"));
    fs::write(&file, &bytes).unwrap();
    // The last id and how many were dropped, and then the last light's area and the same.
    let expected = "12 4 2 3";

    let main = format!(
        r#"include!({:?});
        fn main() {{
            let (Visible {{ bin }}, lamps) = Visible::unpack(&{bytes:?}).unwrap();
            let area = lamps.entries.last().unwrap().as_panel().unwrap().area;
            print!("{{}} {{}} {{area}} {{}}", bin.ids.entries.last().unwrap(), bin.ids.dropped, lamps.dropped);
        }}"#,
        generated.common("rs")
    );
    assert_eq!(Program::new(&main).run(), expected);

    if let Some([gcc, ..]) = Dialect::find() {
        let (header, list) =
            (include(&generated.common("hpp")), format!("{bytes:?}").replace(['[', ']'], ""));
        let main = format!(
            r#"#include <cstdio>
            {header}int main() {{
              const unsigned char bytes[] = {{{list}}};
              const auto [ids, lamps] = [](const auto& all) {{ return std::pair(all.bin.ids, all.lamps); }}(*written::Visible::unpack(bytes, sizeof bytes));
              const double area = lamps[lamps.size() - 1].as_Panel()->area;
              std::printf("%u %zu %g %zu", ids[ids.size() - 1], ids.dropped, area, lamps.dropped);
            }}"#
        );
        let program = gcc.build(&[&main], &[]).unwrap_or_else(|log| panic!("{log}"));
        assert_eq!(program.run(&[]).unwrap(), expected);
    }

    let lasts = |values: &Value| {
        let last = |list: &Value| list.as_array().unwrap().last().unwrap().clone();
        [last(&values["bin"]["ids"]).as_f64(), last(&values["lamps"])["slots"]["area"].as_f64()]
    };
    if let Some(node) = Node::find() {
        let user = generated.folder().join("user.ts");
        let source = format!(
            "import {{ unpackVisible }} from './written.ts';\nexport const unpack = () => unpackVisible(new Uint8Array({bytes:?}));"
        );
        fs::write(&user, source).unwrap();
        let values = node.call(&user, "unpack", json!([])).unwrap();
        assert_eq!(lasts(&values), [Some(12.0), Some(2.0)]);
        assert_eq!([&values["bin"]["ids_dropped"], &values["lamps_dropped"]], [4, 3]);
    }

    let answer = commands::unpack(&generated.builder(), "Visible", &file).unwrap();
    assert_eq!(
        lasts(&serde_json::from_str(&answer.content.to_string()).unwrap()),
        [Some(12.0), Some(2.0)]
    );
    let warnings =
        format!("{:?}", answer.warnings.iter().map(ToString::to_string).collect::<Vec<_>>());
    assert!(warnings.contains("it had no room"), "{warnings}");
}
