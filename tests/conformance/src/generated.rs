//! A schema's output in a scratch folder.

use std::fs;
use std::path::{Path, PathBuf};

use lightgen::{Builder, Error, Target, commands};
use tempfile::TempDir;

/// The files generated from one schema.
pub struct Generated {
    folder: TempDir,
    schema: PathBuf,
    /// The schemas that it links, in order.
    links: Vec<PathBuf>,
    warnings: Vec<String>,
}

impl Generated {
    /// Generates a schema file. With no `targets`, the schema's own apply.
    pub fn from_file(schema: &Path, targets: &[Target]) -> Result<Self, Error> {
        Self::with_links(schema, &[], targets)
    }

    /// Generates the schemas that it `links` too.
    pub fn with_links(schema: &Path, links: &[PathBuf], targets: &[Target]) -> Result<Self, Error> {
        Self {
            folder: TempDir::new().unwrap(),
            schema: schema.into(),
            links: links.into(),
            warnings: Vec::new(),
        }
        .with(targets)
    }

    /// Generates schema text.
    pub fn from_text(text: &str, targets: &[Target]) -> Result<Self, Error> {
        let folder = TempDir::new().unwrap();
        let schema = folder.path().join("case.toml");
        fs::write(&schema, text).unwrap();
        Self { folder, schema, links: Vec::new(), warnings: Vec::new() }.with(targets)
    }

    fn with(self, targets: &[Target]) -> Result<Self, Error> {
        let builder = targets.iter().copied().fold(self.builder(), Builder::target);
        let output = self.links.iter().fold(builder, Builder::schema).generate()?;
        output.write_to(self.folder())?;
        Ok(Self { warnings: output.warnings().iter().map(ToString::to_string).collect(), ..self })
    }

    /// Whether a warning holds these words.
    pub fn warns(&self, words: &str) -> bool {
        self.warnings.iter().any(|warning| warning.contains(words))
    }

    /// Where the files are.
    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    fn stem(&self) -> &str {
        self.schema.file_stem().unwrap().to_str().unwrap()
    }

    /// The common file with this extension.
    pub fn common(&self, extension: &str) -> PathBuf {
        self.folder().join(format!("{}.{extension}", self.stem()))
    }

    /// A buffer's file with this extension.
    pub fn block(&self, buffer: &str, extension: &str) -> PathBuf {
        self.folder().join(format!("{}/{buffer}.{extension}", self.stem()))
    }

    /// The common files of the linked schemas, and then its own.
    pub fn common_text(&self, extension: &str) -> String {
        let linked = self
            .links
            .iter()
            .map(|link| self.folder().join(link.with_extension(extension).file_name().unwrap()));
        linked
            .chain([self.common(extension)])
            .map(|path| fs::read_to_string(path).unwrap())
            .collect()
    }

    /// The common text and then a buffer's, as a shader joins them.
    pub fn joined(&self, buffer: &str, extension: &str) -> String {
        self.common_text(extension) + &fs::read_to_string(self.block(buffer, extension)).unwrap()
    }

    /// The lines with which a Vulkan shader includes a buffer.
    pub fn glsl_include(&self, buffer: &str) -> String {
        format!("#include \"{}\"\n", self.block(buffer, "glsl").display())
    }

    /// A builder of its schema.
    pub fn builder(&self) -> Builder {
        Builder::new().schema(&self.schema)
    }

    /// What `lightgen layout --json` prints.
    pub fn layout(&self) -> serde_json::Value {
        let json = commands::layout_report(&self.builder(), true).unwrap().content;
        serde_json::from_str(&json).unwrap()
    }
}
