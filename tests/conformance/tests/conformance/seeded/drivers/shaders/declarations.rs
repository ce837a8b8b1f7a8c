//! Finds a schema's names in generated shader text, as a user would who reads it.

/// A name, and the name of its type or of what it returns, without any array.
#[derive(Clone, Copy)]
pub struct Declared<'a> {
    pub name: &'a str,
    pub ty: &'a str,
}

#[derive(Default)]
pub struct Declarations<'a> {
    /// Each struct and block with its members.
    records: Vec<(&'a str, Vec<Declared<'a>>)>,
    loose_uniforms: Vec<Declared<'a>>,
    functions: Vec<Declared<'a>>,
    constants: Vec<Declared<'a>>,
    /// The variable of the last block.
    pub instance: Option<String>,
    /// Set where that variable is the block's only array, as a structured buffer is.
    pub bare_array: Option<Declared<'a>>,
}

fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// From WGSL's `name: array<T, 4>`, or GLSL's `highp T name[4]`. It ends before any `=` or `(`.
fn declared(text: &str) -> Declared<'_> {
    match text.split_once(':') {
        Some((name, ty)) => Declared {
            name: words(name).next_back().unwrap(),
            ty: words(ty).find(|word| *word != "array").unwrap(),
        },
        None => {
            let mut words = words(text.split('[').next().unwrap());
            Declared { name: words.next_back().unwrap(), ty: words.next_back().unwrap() }
        }
    }
}

/// What no escape changes of a name.
fn stem(name: &str) -> String {
    let parts: Vec<&str> = name.split('_').filter(|part| !part.is_empty()).collect();
    parts.join("_") + if name.ends_with('_') { "_" } else { "" }
}

/// Where the output has a name like the user's, the user's is the one that was escaped.
fn spelling_of<T>(
    name: &str,
    choices: impl IntoIterator<Item = T>,
    spelling: impl Fn(&T) -> &str,
) -> Option<T> {
    let wanted = [stem(name), stem(&format!("x_{name}"))];
    let alike = choices.into_iter().filter(|choice| wanted.contains(&stem(spelling(choice))));
    alike.max_by_key(|choice| spelling(choice).len())
}

fn find<'a>(name: &str, choices: &[Declared<'a>]) -> Option<Declared<'a>> {
    spelling_of(name, choices.iter().copied(), |choice| choice.name)
}

impl<'a> Declarations<'a> {
    pub fn new(source: &'a str) -> Self {
        let (mut found, mut is_in_record) = (Self::default(), false);
        let lines = source.lines().map(|line| line.split("//").next().unwrap().trim_end());
        // Only HLSL names a buffer's file so.
        let buffer =
            source.lines().find_map(|line| line.strip_prefix("// The buffer ")?.strip_suffix('.'));
        for line in lines.filter(|line| !line.trim_start().is_empty() && !line.starts_with('#')) {
            let before = |end: char| line.split(end).next().unwrap();
            match words(line).next().unwrap_or_default() {
                name if line.starts_with('}') => {
                    found.instance = (!name.is_empty()).then(|| name.into()).or(found.instance);
                    is_in_record = false;
                }
                _ if is_in_record => found.records.last_mut().unwrap().1.push(declared(line)),
                "struct" | "layout" if line.ends_with('{') => {
                    found.records.push((words(line).next_back().unwrap(), Vec::new()));
                    is_in_record = true;
                }
                "cbuffer" if line.ends_with('{') => {
                    found.records.push((words(line).nth(1).unwrap(), Vec::new()));
                    is_in_record = true;
                }
                _ if line.starts_with([' ', '[']) => {}
                "LIGHTGEN_VK" | "typedef" => {}
                _ if line.contains(" : register(") => {
                    let variable = declared(before(':'));
                    match source.contains("// Its entries are those of ") {
                        true => found.bare_array = Some(variable),
                        false if line.contains("ByteAddressBuffer") => {}
                        false => found.alias(buffer.unwrap(), variable, "[0]"),
                    }
                }
                "group" | "var" if line.contains("var<") => {
                    found.instance = Some(declared(line).name.into())
                }
                "uniform" => found.loose_uniforms.push(declared(line)),
                "const" | "static" => found.constants.push(Declared {
                    name: before('=')
                        .split(':')
                        .next()
                        .and_then(|head| words(head).next_back())
                        .unwrap(),
                    ty: "",
                }),
                "fn" => {
                    let result =
                        words(line.rsplit("->").next().unwrap()).find(|word| *word != "array");
                    let (name, ty) = (words(line).nth(1).unwrap(), result.unwrap());
                    found.functions.push(Declared { name, ty });
                }
                _ if line.contains('(') => {
                    // Its result may be an array, as in `float[2] name(`.
                    let is_name = |word: &&str| word.parse::<usize>().is_err();
                    let mut names = words(before('(')).rev().filter(is_name);
                    let (name, mut ty) = (names.next().unwrap(), names.next().unwrap());
                    if ty.ends_with("__result") {
                        let alias = source.lines().find(|own| {
                            own.starts_with("typedef") && own.contains(&format!(" {ty}["))
                        });
                        ty = words(alias.unwrap()).nth(1).unwrap();
                    }
                    found.functions.push(Declared { name, ty });
                }
                _ => {}
            }
        }
        if let Some((buffer, holder)) =
            buffer.zip(source.lines().position(|line| line.starts_with("cbuffer ")))
        {
            let variable = declared(source.lines().nth(holder + 1).unwrap());
            found.records.pop();
            found.alias(buffer, variable, "");
        }
        found
    }

    /// The `buffer` is the struct that this `variable` holds.
    fn alias(&mut self, buffer: &'a str, variable: Declared<'a>, subscript: &str) {
        self.records.iter_mut().find(|(name, _)| *name == variable.ty).unwrap().0 = buffer;
        self.instance = Some(format!("{}{subscript}", variable.name));
    }

    /// The spelling of a struct's or a block's name. Loose uniforms have none.
    pub fn record(&self, name: &str) -> Option<&'a str> {
        spelling_of(name, self.records.iter().map(|(spelling, _)| *spelling), |spelling| spelling)
    }

    /// `owner` is as the shader spells it, and no owner means a loose uniform.
    pub fn member(&self, owner: Option<&str>, name: &str) -> Declared<'a> {
        let record = self.records.iter().find(|(spelling, _)| Some(*spelling) == owner);
        let members = record.map_or(&self.loose_uniforms, |(_, members)| members);
        find(name, members).unwrap_or_else(|| panic!("{owner:?} has no member for `{name}`"))
    }

    /// What one entry of a field is read by, and its type. `value` is `None` at the block itself.
    pub fn entry(
        &self,
        (value, ty): (Option<String>, &str),
        field: &str,
        indices: &[usize],
    ) -> (String, &'a str) {
        if let Some(getter) = self.function(&format!("{ty}_{field}")) {
            let arguments: Vec<_> =
                value.into_iter().chain(indices.iter().map(usize::to_string)).collect();
            return (format!("{}({})", getter.name, arguments.join(", ")), getter.ty);
        }
        let subscripts: String = indices.iter().map(|index| format!("[{index}]")).collect();
        if let Some(array) = self.bare_array.filter(|_| value.is_none()) {
            return (format!("{}{subscripts}", array.name), array.ty);
        }
        let owner = value.or(self.instance.clone());
        let member = self.member(owner.as_ref().map(|_| ty), field);
        let dot = owner.map(|owner| format!("{owner}.")).unwrap_or_default();
        (format!("{dot}{}{subscripts}", member.name), member.ty)
    }

    pub fn function(&self, name: &str) -> Option<Declared<'a>> {
        find(name, &self.functions)
    }

    pub fn constant(&self, name: &str) -> &'a str {
        find(name, &self.constants)
            .unwrap_or_else(|| panic!("there is no constant for `{name}`"))
            .name
    }
}
