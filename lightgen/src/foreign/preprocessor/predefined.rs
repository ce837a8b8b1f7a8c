//! The macros that glslang defines, by version, profile and stage, or else those of HLSL.

use std::collections::BTreeMap;
use std::path::Path;

use super::extensions;
use super::hlsl::HlslCompiler;
use crate::foreign::tokens::{Stream, Syntax};

/// Each stage's macro, and its names in a file's name or in `#pragma shader_stage`.
const STAGES: [(&str, &str); 14] = [
    ("GL_VERTEX_SHADER", "vert vs vsh vertex"),
    ("GL_TESSELLATION_CONTROL_SHADER", "tesc tesscontrol"),
    ("GL_TESSELLATION_EVALUATION_SHADER", "tese tesseval"),
    ("GL_GEOMETRY_SHADER", "geom gs geometry"),
    ("GL_FRAGMENT_SHADER", "frag fs fsh fragment"),
    ("GL_COMPUTE_SHADER", "comp compute"),
    ("GL_RAY_GENERATION_SHADER_EXT", "rgen raygen"),
    ("GL_INTERSECTION_SHADER_EXT", "rint intersect"),
    ("GL_ANY_HIT_SHADER_EXT", "rahit anyhit"),
    ("GL_CLOSEST_HIT_SHADER_EXT", "rchit closest"),
    ("GL_MISS_SHADER_EXT", "rmiss miss"),
    ("GL_CALLABLE_SHADER_EXT", "rcall callable"),
    ("GL_TASK_SHADER_NV", "task"),
    ("GL_MESH_SHADER_NV", "mesh"),
];

/// Values that replace the predefined ones. `None` leaves a macro undefined.
pub(in crate::foreign) type Overrides = BTreeMap<String, Option<u32>>;

#[derive(Clone, Copy)]
pub(in crate::foreign) struct Version {
    pub number: u32,
    pub is_es: bool,
    is_compatibility: bool,
}

impl Version {
    /// What a header is taken for.
    const ASSUMED: Self = Self { number: 450, is_es: false, is_compatibility: false };

    /// Reads what follows `#version`.
    pub fn parse(mut line: Stream<'_>) -> Option<Self> {
        let number = line.next()?.text().parse().ok()?;
        let (is_es, is_compatibility) = (line.take("es"), line.take("compatibility"));
        Some(Self { number, is_es: is_es || number == 100, is_compatibility })
    }

    pub fn is_at_least(self, desktop: u32, es: u32) -> bool {
        self.number >= if self.is_es { es } else { desktop }
    }

    pub fn suits_vulkan(self) -> bool {
        self.is_at_least(140, 310)
    }

    pub fn syntax(self) -> Syntax {
        if self.is_at_least(420, 300) { Syntax::Glsl } else { Syntax::EarlyGlsl }
    }
}

pub(in crate::foreign) struct Predefined {
    /// `None` until a `#version` is read.
    pub stated_version: Option<Version>,
    /// The macro of the stage, if that is known.
    stage: Option<&'static str>,
    pub overrides: Overrides,
    /// Set for HLSL and Slang, which have none of GLSL's.
    pub hlsl: Option<HlslCompiler>,
}

impl Predefined {
    /// The stage is in the name of the file, as in `a.frag` or `a.frag.glsl`.
    pub fn new(path: &Path, overrides: Overrides) -> Self {
        let mut this = Self { stated_version: None, stage: None, overrides, hlsl: None };
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        if let Some((_, word)) = name.trim_end_matches(".glsl").rsplit_once('.') {
            this.set_stage(word);
        }
        this
    }

    pub fn of_hlsl(compiler: HlslCompiler, overrides: Overrides) -> Self {
        Self { stated_version: None, stage: None, overrides, hlsl: Some(compiler) }
    }

    pub fn set_stage(&mut self, word: &str) {
        let stage = STAGES.iter().find(|(_, words)| words.split(' ').any(|own| own == word));
        self.stage = stage.map(|(name, _)| *name).or(self.stage);
    }

    /// `None` if the stage is not known.
    pub fn is_vertex_stage(&self) -> Option<bool> {
        self.stage.map(|stage| stage == STAGES[0].0)
    }

    pub fn version(&self) -> Version {
        self.stated_version.unwrap_or(Version::ASSUMED)
    }

    pub fn may_define(&self, name: &str) -> bool {
        match self.hlsl {
            Some(_) => HlslCompiler::may_define(name),
            None => name.starts_with("GL_") || ["VULKAN", "__VERSION__"].contains(&name),
        }
    }

    /// `None` if it is not defined.
    pub fn value(&self, name: &str) -> Option<u32> {
        if let Some(value) = self.overrides.get(name) {
            return *value;
        }
        if let Some(compiler) = self.hlsl {
            return compiler.value(name);
        }
        let version = self.version();
        let is_defined = match name {
            "__VERSION__" => return Some(version.number),
            "VULKAN" => return version.suits_vulkan().then_some(100),
            "GL_ES" => version.is_es,
            "GL_FRAGMENT_PRECISION_HIGH" => version.is_at_least(130, 0),
            "GL_core_profile" => !version.is_es && version.number >= 150,
            "GL_compatibility_profile" => version.is_compatibility,
            _ if self.stage == Some(name) => !version.is_es,
            _ => extensions::is_defined(name, version.number, version.is_es) == Some(true),
        };
        is_defined.then_some(1)
    }

    /// Why lightgen cannot be sure of this macro, and what else it may be.
    pub fn doubt(&self, name: &str) -> Option<(&'static str, Vec<Option<u32>>)> {
        if let Some(compiler) = self.hlsl {
            return compiler.doubt(name);
        }
        let (version, opposite) = (self.version(), vec![self.value(name).xor(Some(1))]);
        let without_version = |others| {
            self.stated_version.is_none().then_some(("the file has no `#version`", others))
        };
        match name {
            "VULKAN" | "GL_FRAGMENT_PRECISION_HIGH" => None,
            "__VERSION__" => without_version(vec![Some(100), Some(460)]),
            "GL_ES" | "GL_core_profile" | "GL_compatibility_profile" => without_version(opposite),
            _ if STAGES.iter().any(|(own, _)| *own == name) => (self.stage.is_none()
                && !version.is_es)
                .then_some(("the file's name does not give its stage", opposite)),
            _ if extensions::is_defined(name, version.number, version.is_es).is_some() => None,
            _ => Some(("only some compilers may define it", opposite)),
        }
    }
}
