//! Random expressions and bodies, which every target must read as the interpreter does.

use fastrand::Rng;
use lightgen_conformance::Trial;
use serde_json::{Value, json};

#[derive(Clone, Copy, PartialEq)]
enum Ty {
    Float,
    Signed,
    Unsigned,
    Bool,
}

/// In a form, `$` is an operand of the result's own type, `#` one that may be a scalar beside a
/// vector, and a capital is one of that type. Floats stay small multiples of a power of two, so
/// that every result is exact.
const NUMBERS: &str = "$ + #; # - $; $ * #; -$; abs($); sign($); min($, #); max(#, $); clamp($, 1, 3); \
    select($, #, B); select(#, $, b); select($, $, B)";
const FLOATS: &str = "$ / 2; $ % 2; $ % -0.5; floor($); ceil($); round($); trunc($); fract($); saturate($); step(#, $); \
    mix($, #, 0.25); T(I % 8); T(U % 8); T(B); T(f)";
const INTEGERS: &str = "$ / #; # % $; $ / 3; $ % 3; $ & #; # | $; $ ^ $; ~$; $ << U; $ >> u; $ >> 3; T(F); T(B); T(I); T(U)";
const BOOLS: &str = "!$; $ && #; # || $; $ & $; $ | #; $ == $; # != $; F < f; F >= F; I > I; I <= i; U < U; U != u; F == F; T(F); T(U)";

fn expression(ty: Ty, is_vector: bool, depth: u32, random: &mut Rng) -> String {
    let scalar = ["f32", "i32", "u32", "bool"][ty as usize];
    if depth == 0 {
        let variable = ["x", "i", "u", "p"][ty as usize];
        let lanes: String = (0..if is_vector { 3 } else { 1 })
            .map(|_| random.choice(['x', 'y', 'z', 'w']).unwrap())
            .collect();
        return format!("{variable}.{lanes}");
    }
    let mut forms = match ty {
        Ty::Float => format!("{NUMBERS}; {FLOATS}"),
        Ty::Bool => BOOLS.into(),
        _ => format!("{NUMBERS}; {INTEGERS}"),
    };
    forms += match (is_vector, ty) {
        (true, _) => "; V.zxy; vec3(S, V.xy); vec3(S); vec3(S, S, S)",
        (false, Ty::Bool) => "; V.y; all(V); any(V); all($)",
        (false, Ty::Float) => "; V[2]; dot(V, V); (mat2x3f(V, V) * V.xy).z",
        _ => "; V.y",
    };
    let form: Vec<char> =
        random.choice(forms.split("; ").collect::<Vec<_>>()).unwrap().chars().collect();
    let parts = form.iter().enumerate().map(|(index, &letter)| {
        let is_letter = |index: usize| form.get(index).is_some_and(char::is_ascii_alphanumeric);
        let of = |letter: char| {
            [Ty::Float, Ty::Signed, Ty::Unsigned, Ty::Bool]
                .get("FIUB".find(letter.to_ascii_uppercase())?)
                .copied()
        };
        let (ty, is_vector) = match letter {
            _ if is_letter(index.wrapping_sub(1)) || is_letter(index + 1) => {
                return letter.to_string();
            }
            'T' => return if is_vector { format!("vec3<{scalar}>") } else { scalar.into() },
            '$' => (ty, is_vector),
            '#' => (ty, is_vector && random.bool()),
            'V' | 'S' => (ty, letter == 'V'),
            _ => match of(letter).filter(|_| form.get(index.wrapping_sub(1)) != Some(&'.')) {
                Some(ty) => (ty, is_vector && letter.is_uppercase()),
                None => return letter.to_string(),
            },
        };
        format!("({})", expression(ty, is_vector, random.u32(depth / 2..depth), random))
    });
    parts.collect()
}

fn body(random: &mut Rng) -> String {
    let condition = expression(Ty::Bool, false, 3, random);
    let mut column = |ty, shown: &str| {
        let [vector, scalar] = [true, false].map(|is_vector| expression(ty, is_vector, 3, random));
        format!("vec4f({})", shown.replace('$', &format!("vec4({vector}, {scalar})")))
    };
    let (float, bool) = (column(Ty::Float, "$"), column(Ty::Bool, "$"));
    let (signed, unsigned) = (column(Ty::Signed, "$ % 4093"), column(Ty::Unsigned, "$ % 4093"));
    format!(
        "let x = a; let i = vec4i(b); let u = vec4u(i); let p = a < b;\n\
         let first = {float};\n\
         if {condition} {{ let first = first + {bool}; return mat3x4f(first, {signed}, a); }}\n\
         else if p.x {{ return mat3x4f(first, {unsigned}, b); }}\n\
         mat3x4f({bool}, {signed}, {unsigned})"
    )
}

#[test]
fn random_expressions_mean_the_same_everywhere_first_half() {
    assert_random_expressions_agree(0..20);
}

#[test]
fn random_expressions_mean_the_same_everywhere_second_half() {
    assert_random_expressions_agree(20..40);
}

/// Runs this `share` of the seed's bodies. Each is a test of its own, so that it gets a core.
fn assert_random_expressions_agree(share: std::ops::Range<usize>) {
    let mut random = Rng::with_seed(
        std::env::var("LIGHTGEN_SEEDS")
            .map_or(0, |seeds| seeds.split('.').next().unwrap().parse().unwrap()),
    );
    let bodies: Vec<String> = (0..40).map(|_| body(&mut random)).collect();
    let bodies = &bodies[share];
    let mut lanes = |scale: f64| [(); 4].map(|()| f64::from(random.i8(-6..=6)) * scale);
    let points: Vec<Value> = (0..80).map(|_| json!({ "a": lanes(0.5), "b": lanes(1.0) })).collect();
    let trial = Trial::new("", None, bodies);
    for (index, body) in bodies.iter().enumerate() {
        let outcome = trial.run(index, &points);
        let shaders = outcome.shaders.iter().map(|(language, values)| (*language, values));
        for (language, values) in shaders.chain([("TypeScript", &outcome.typescript)]) {
            let first = values.iter().zip(&outcome.host).position(|(shader, host)| shader != host);
            assert!(
                first.is_none(),
                "{language} differs at {:?} in\n{body}",
                first.map(|at| (&points[at / 12], at % 12, values[at], outcome.host[at]))
            );
        }
    }
}

#[test]
fn every_built_in_that_rounds_agrees_everywhere() {
    let calls = "acos(x); asin(x); atan(x); atan2(x, y); cos(x); sin(x); tan(x); degrees(x); radians(x); exp(x); exp2(x); \
        log(y); log2(y); pow(y, x); sqrt(y); inverseSqrt(y); smoothstep(0.1, y + 1, x + 1); smoothstep(1, 0, x); normalize(x); \
        normalize_or_zero(x * floor(y.x)); vec4f(normalize_or_zero(x.xy), length(x.x), distance(x, y)); vec4f(cross(x.xyz, y.xyz), length(y)); \
        reflect(x, y); (transpose(mat2x3f(x.xyz, y.xyz)) * y.wzy).xyxy; \
        x * mat4x4f(x, y, a, b); (mat2x2f(x.xy, y.xy) * mat2x2f(y.x, y.y, y.z, 1) - 2 * mat2x2f(x.zw, y.zw))[1].xyxy";
    let calls: Vec<&str> = calls.split("; ").collect();
    let bodies: Vec<String> =
        calls.iter().map(|call| format!("let x = a; let y = b; mat3x4f({call}, a, b)")).collect();
    let mut random = Rng::with_seed(0);
    let mut lanes = |start: f64| [(); 4].map(|()| start + 1.8 * random.f64());
    let points: Vec<Value> =
        (0..80).map(|_| json!({ "a": lanes(-0.9), "b": lanes(0.1) })).collect();
    let trial = Trial::new("", None, &bodies);
    for (index, call) in calls.iter().enumerate() {
        let outcome = trial.run(index, &points);
        let is_transcendental =
            ["cos", "sin", "tan", "exp", "log", "pow"].iter().any(|word| call.contains(word));
        for (value, host) in outcome.typescript.iter().zip(&outcome.host) {
            let ulps = value.to_bits().abs_diff(host.to_bits());
            assert!(ulps <= is_transcendental.into(), "{call} in TypeScript: {value}, not {host}");
        }
        for (language, values) in &outcome.shaders {
            // Vulkan allows the inverse trigonometric functions 4096 ulp.
            let is_near =
                |(shader, host): (&f32, &f32)| (shader - host).abs() <= 5e-4 * host.abs().max(1.0);
            assert!(values.iter().zip(&outcome.host).all(is_near), "{call} in {language}");
        }
    }
}
