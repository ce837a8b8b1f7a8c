//! Something for a shader to read, and what it should find.

/// An expression that gives a `u32` in each shader language, and its right value.
#[derive(Clone, Debug)]
pub struct Probe {
    /// In WGSL.
    pub wgsl: String,
    /// In GLSL.
    pub glsl: String,
    /// The right value.
    pub expected: u32,
}

impl Probe {
    /// A float, compared bit for bit.
    pub fn float(path: &str, expected: f32) -> Self {
        let (wgsl, glsl) =
            (format!("bitcast<u32>(f32({path}))"), format!("floatBitsToUint(float({path}))"));
        Self { wgsl, glsl, expected: expected.to_bits() }
    }

    /// A float that the driver computes, and so may round in its own way.
    pub fn near(path: &str, expected: f32) -> Self {
        let slack = 4.0 * f32::EPSILON * expected.abs().max(0.5);
        Self::integer(&format!("abs({path} - ({expected:e})) <= {slack:e}"), 1)
    }

    /// An integer or a `bool`.
    pub fn integer(path: &str, expected: u32) -> Self {
        Self { wgsl: format!("u32({path})"), glsl: format!("uint({path})"), expected }
    }

    /// Each lane of a vector of floats.
    pub fn vector(path: &str, expected: &[f32]) -> Vec<Self> {
        expected
            .iter()
            .enumerate()
            .map(|(lane, value)| Self::float(&format!("{path}[{lane}]"), *value))
            .collect()
    }

    /// Each lane of a matrix, given as columns.
    pub fn matrix(path: &str, expected: &[[f32; 4]]) -> Vec<Self> {
        expected
            .iter()
            .enumerate()
            .flat_map(|(column, lanes)| Self::vector(&format!("{path}[{column}]"), lanes))
            .collect()
    }
}

pub(crate) fn in_wgsl(probes: &[Probe]) -> Vec<String> {
    probes.iter().map(|probe| probe.wgsl.clone()).collect()
}

pub(crate) fn in_glsl(probes: &[Probe]) -> Vec<String> {
    probes.iter().map(|probe| probe.glsl.clone()).collect()
}

/// Statements that put each expression's value in `results`.
pub fn assignments(expressions: &[String]) -> String {
    let lines = expressions.iter().enumerate();
    lines.map(|(index, expression)| format!("    results[{index}] = {expression};\n")).collect()
}

pub(crate) fn assert_read(probes: &[Probe], results: &[u32], shader: &str) {
    assert!(!probes.is_empty() && probes.len() == results.len());
    for (probe, result) in probes.iter().zip(results) {
        assert!(
            probe.expected == *result,
            "{} read {result:#x}, not {:#x}, in\n{shader}",
            probe.wgsl,
            probe.expected
        );
    }
}
