//! What naga does not keep of a WGSL file: where its declarations and members are, and their attributes.

use std::collections::{BTreeMap, BTreeSet};

use crate::foreign::tokens::{Result, Stream, Token};

#[derive(Default)]
pub(super) struct Outline<'a> {
    /// Each struct and each variable, by name.
    pub globals: BTreeMap<&'a str, Entry<'a>>,
    /// The members of each struct, in order.
    pub members: BTreeMap<&'a str, Vec<Entry<'a>>>,
    /// All but the functions.
    pub declarations: Vec<Declaration<'a>>,
    /// For each of those, the indices of the others that it names, and of those that name it.
    pub uses: Vec<BTreeSet<usize>>,
    pub users: Vec<Vec<usize>>,
    /// Those of every vertex entry point, each with that function's name.
    pub vertex_parameters: Vec<(&'a str, Entry<'a>)>,
}

/// A name, and what follows its colon.
pub(super) struct Entry<'a> {
    pub name: &'a Token,
    pub ty: &'a [Token],
    attributes: Vec<Attribute<'a>>,
}

/// Its name, and what is in its brackets.
type Attribute<'a> = (&'a Token, &'a [Token]);

pub(super) struct Declaration<'a> {
    pub keyword: &'a str,
    pub name: Option<&'a Token>,
    /// All of it, from its first attribute.
    pub tokens: &'a [Token],
    /// The tokens between its name and its semicolon.
    pub after_name: &'a [Token],
    /// It is a type or a buffer, which naga has to read.
    pub shapes_buffers: bool,
}

impl Declaration<'_> {
    /// Whether it is a texture, a sampler or their like.
    pub fn is_resource(&self) -> bool {
        self.keyword == "var"
            && !self.shapes_buffers
            && self.tokens.iter().any(|own| own.text() == "binding")
    }
}

fn reached<'a, T>(mut waiting: Vec<usize>, next: impl Fn(usize) -> T) -> BTreeSet<usize>
where
    T: IntoIterator<Item = &'a usize>,
{
    let mut found = BTreeSet::from_iter(waiting.iter().copied());
    while let Some(index) = waiting.pop() {
        waiting.extend(next(index).into_iter().filter(|own| found.insert(**own)));
    }
    found
}

/// Leaves out the names of members and attributes.
fn names_in(tokens: &[Token]) -> impl Iterator<Item = &str> {
    tokens.iter().enumerate().filter_map(|(index, token)| {
        let text = |index: Option<usize>| Some(tokens.get(index?)?.text());
        let is_member = matches!(text(index.checked_sub(1)), Some("." | "@"))
            || text(Some(index + 1)) == Some(":");
        (token.is_word() && !is_member).then(|| token.text())
    })
}

impl<'a> Entry<'a> {
    pub fn attribute(&self, names: &[&str]) -> Option<&'a Token> {
        self.attributes.iter().map(|(name, _)| *name).rfind(|own| names.contains(&own.text()))
    }

    pub fn location(&self) -> Option<&'a [Token]> {
        let (_, arguments) = self.attributes.iter().find(|(name, _)| name.text() == "location")?;
        Stream(arguments).parts().next()
    }
}

fn attributes<'a>(tokens: &mut Stream<'a>) -> Result<Vec<Attribute<'a>>> {
    let mut names = Vec::new();
    while tokens.take("@") {
        let name = tokens.next();
        let arguments = if tokens.peek() == "(" { tokens.enclosed()?.0 } else { &[] };
        names.extend(name.map(|name| (name, arguments)));
    }
    Ok(names)
}

/// `name: type`.
fn entry<'a>(tokens: &mut Stream<'a>, attributes: Vec<Attribute<'a>>) -> Option<Entry<'a>> {
    Some(Entry { name: tokens.next()?, ty: tokens.entry(), attributes })
}

fn entries(mut tokens: Stream<'_>) -> Result<Vec<Entry<'_>>> {
    let next = || attributes(&mut tokens).map(|own| entry(&mut tokens, own)).transpose();
    std::iter::from_fn(next).collect()
}

impl<'a> Outline<'a> {
    pub fn of(tokens: &'a [Token]) -> Result<Self> {
        let mut outline = Self::default();
        outline.add(tokens)?;
        let all = outline.declarations.iter().enumerate();
        let by_name: BTreeMap<_, _> =
            all.clone().filter_map(|(index, own)| Some((own.name?.text(), index))).collect();
        outline.users = vec![Vec::new(); outline.declarations.len()];
        for (index, declaration) in all {
            let used = names_in(declaration.tokens).filter_map(|name| by_name.get(name).copied());
            let used: BTreeSet<usize> = used.filter(|other| *other != index).collect();
            used.iter().for_each(|other| outline.users[*other].push(index));
            outline.uses.push(used);
        }
        Ok(outline)
    }

    /// Some declarations, and all that they use.
    pub fn used_by(&self, is_user: impl Fn(&Declaration<'_>) -> bool) -> BTreeSet<usize> {
        let users =
            (0..self.declarations.len()).filter(|index| is_user(&self.declarations[*index]));
        reached(users.collect(), |index| &self.uses[index])
    }

    /// One declaration, and all that use it.
    pub fn users_of(&self, index: usize) -> BTreeSet<usize> {
        reached(vec![index], |index| &self.users[index])
    }

    fn add(&mut self, all: &'a [Token]) -> Result<()> {
        if let Some(token) = all.iter().find(|token| token.text() == "#" || token.text() == "$") {
            return Err(token.error("this WGSL needs a preprocessor"));
        }
        let mut tokens = Stream(all);
        while let start @ [_, ..] = tokens.0 {
            let is_vertex =
                attributes(&mut tokens)?.iter().any(|(name, _)| name.text() == "vertex");
            let Some(keyword) = tokens.next() else { break };
            let mut shapes_buffers = ["struct", "alias"].contains(&keyword.text());
            let mut rest = tokens;
            match keyword.text() {
                ";" => continue,
                "fn" => {
                    let mut signature = Stream(tokens.until(&["{"]).get(1..).unwrap_or_default());
                    if is_vertex && let Ok(parameters) = signature.enclosed().and_then(entries) {
                        self.vertex_parameters
                            .extend(parameters.into_iter().map(|own| (rest.peek(), own)));
                    }
                    tokens.enclosed()?;
                }
                "struct" => self.structure(&mut tokens)?,
                _ => {
                    rest = Stream(tokens.until(&[";"]));
                    tokens.next();
                }
            }
            if keyword.text() == "var" {
                shapes_buffers = rest.peek() == "<"
                    && !["private", "workgroup"].contains(&Stream(rest.template()).peek());
                let variable = entry(&mut Stream(rest.0), Vec::new());
                self.globals.extend(variable.map(|own| (own.name.text(), own)));
            }
            let own = &start[..start.len() - tokens.0.len()];
            let keyword = keyword.text();
            if keyword == "fn" {
                continue;
            }
            let has_name = ["struct", "alias", "var", "const", "override"].contains(&keyword);
            let name = rest.next().filter(|_| has_name);
            self.declarations.push(Declaration {
                keyword,
                name,
                tokens: own,
                after_name: if keyword == "struct" { &[] } else { rest.0 },
                shapes_buffers,
            });
        }
        Ok(())
    }

    fn structure(&mut self, tokens: &mut Stream<'a>) -> Result<()> {
        let Some(name) = tokens.next() else { return Ok(()) };
        self.globals.insert(name.text(), Entry { name, ty: &[], attributes: Vec::new() });
        self.members.entry(name.text()).or_default().extend(entries(tokens.enclosed()?)?);
        Ok(())
    }

    /// The members of a struct, in order.
    pub fn members_of(&self, struct_name: &str) -> &[Entry<'a>] {
        self.members.get(struct_name).map_or(&[], Vec::as_slice)
    }
}
