//! Converts Tiled's XML maps, tilesets and templates to the tree that their JSON forms have.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use roxmltree::{Attribute, Document, Error, Node, ParsingOptions};

use crate::base::diagnostic::{Code, Finding, printable};
use crate::base::limits;
use crate::import::{ImportError, ImportResult};
use crate::json::{JsonFile, Source, TreeBuilder, Type};

/// The elements and texts of one file.
const MAX_NODES: u32 = 2_000_000;
/// The attributes of one element, and the namespaces of one file. The parser compares each with all the others.
const MAX_ATTRIBUTES: usize = 64;
/// An element in a list takes two of the JSON form's levels.
const MAX_DEPTH: usize = limits::NESTING / 2;

/// `root` is the name that the outermost element must have.
pub fn parse(source: Source, root: &str) -> ImportResult<Arc<JsonFile>> {
    let document = parse_document(&source)?;
    let element = document.root_element();
    if !element.has_tag_name(root) {
        let message = format!("this must be a Tiled `<{root}>`, but is a `<{}>`", element.tag_name().name());
        let help = "give the map, which names its tilesets and templates";
        let finding = Finding::error(Code::WrongPart, message).help(help);
        return Err(ImportError::new(finding, &source.locate(element.range())));
    }
    let mut converter = Converter { source: &source, tree: TreeBuilder::default() };
    converter.element(element, 1)?;
    let tree = converter.tree;
    drop(document);
    Ok(tree.finish(source))
}

fn parse_document(source: &Source) -> ImportResult<Document<'_>> {
    const ENTITY: &str = "<!ENTITY";
    let path: &Path = &source.path;
    if source.text.len() > limits::LEVEL_BYTES {
        let message = format!("this XML is over the limit of {} bytes", limits::LEVEL_BYTES);
        return Err(ImportError::over_limit(message, &path));
    }
    // Entities can expand a small file without bound. Tiled writes none, though its early versions write a DOCTYPE.
    if let Some(start) = source.text.find(ENTITY) {
        let message = "this XML declares an entity, which a Tiled file may not do";
        return Err(ImportError::bad_level(message, &source.locate(start..start + ENTITY.len())));
    }
    check_attributes(source)?;
    let options = ParsingOptions { allow_dtd: true, nodes_limit: MAX_NODES, ..ParsingOptions::default() };
    Document::parse_with_options(&source.text, options).map_err(|error| describe(&error, source))
}

fn check_attributes(source: &Source) -> ImportResult<()> {
    let refuse = |what: &str, start: usize| {
        let message = format!("{what} than the limit of {MAX_ATTRIBUTES}");
        Err(ImportError::over_limit(message, &source.locate(start..start + 1)))
    };
    if let Some((start, _)) = source.text.match_indices("xmlns").nth(MAX_ATTRIBUTES) {
        return refuse("this XML has more namespaces", start);
    }
    // A `<` cannot be inside a tag, even in quotes.
    for ((start, _), tag) in source.text.match_indices('<').zip(source.text.split('<').skip(1)) {
        if !tag.starts_with(['!', '?']) && attribute_count(tag) > MAX_ATTRIBUTES {
            return refuse("this element has more attributes", start);
        }
    }
    Ok(())
}

/// The quoted values before the `>` that ends the tag.
fn attribute_count(tag: &str) -> usize {
    let mut count = 0;
    let mut bytes = tag.bytes();
    while let Some(quote @ (b'"' | b'\'')) = bytes.find(|byte| b"\"'>".contains(byte)) {
        count += usize::from(bytes.any(|byte| byte == quote));
    }
    count
}

fn describe(error: &Error, source: &Source) -> ImportError {
    let start = match error {
        Error::NodesLimitReached => {
            let message = format!("this XML is over the limit of {MAX_NODES} elements and texts");
            let finding = Finding::error(Code::Limit, message).help("save its tile layers as CSV or base64");
            return ImportError::new(finding, &source.path.as_path());
        }
        Error::UnclosedRootNode | Error::UnexpectedEndOfStream => source.text.trim_end().len(),
        _ => byte_at(&source.text, error.pos().row as usize, error.pos().col as usize),
    };
    let cause = error.to_string().replace(&format!(" at {}", error.pos()), "");
    let finding = Finding::error(Code::Syntax, format!("this is not valid XML: {}", printable(&cause)));
    ImportError::new(finding, &source.locate(start..start + 1))
}

/// Lines and columns count from 1.
fn byte_at(text: &str, line: usize, column: usize) -> usize {
    let line_start: usize = text.split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum();
    line_start + text[line_start..].chars().take(column.saturating_sub(1)).map(char::len_utf8).sum::<usize>()
}

/// The JSON form's list that holds this element, if it goes in one.
fn list_of(element: Node) -> Option<&'static str> {
    match (element.parent_element()?.tag_name().name(), element.tag_name().name()) {
        ("map" | "group", "layer" | "objectgroup" | "imagelayer" | "group") => Some("layers"),
        ("map", "tileset") => Some("tilesets"),
        ("tileset", "tile") => Some("tiles"),
        ("objectgroup", "object") => Some("objects"),
        _ => None,
    }
}

fn children<'a, 'input>(element: Node<'a, 'input>) -> impl Iterator<Item = Node<'a, 'input>> {
    element.children().filter(Node::is_element)
}

/// The words between commas and white space, each with its bytes in the file. `text` begins at `start` there.
fn words(text: &str, start: usize) -> impl Iterator<Item = (&str, Range<usize>)> {
    let pieces = text.split(|c: char| c == ',' || c.is_ascii_whitespace());
    pieces.filter(|word| !word.is_empty()).map(move |word| {
        let at = start + (word.as_ptr().addr() - text.as_ptr().addr());
        (word, at..at + word.len())
    })
}

struct Converter<'a> {
    source: &'a Source,
    tree: TreeBuilder,
}

impl Converter<'_> {
    /// As an object, with a field for each attribute and child.
    fn element(&mut self, element: Node, depth: usize) -> ImportResult<()> {
        if depth > MAX_DEPTH {
            let message = format!("elements are nested deeper than the limit of {MAX_DEPTH}");
            return Err(ImportError::over_limit(message, &self.source.locate(element.range())));
        }
        self.tree.open(Type::Object, element.range());
        self.attributes(element);
        if list_of(element) == Some("layers") {
            let tag = element.tag_name().name();
            self.field("type", if tag == "layer" { "tilelayer" } else { tag }, element.range());
        }
        for name in ["layers", "tilesets", "tiles", "objects"] {
            let items: Vec<_> = children(element).filter(|&child| list_of(child) == Some(name)).collect();
            if !items.is_empty() || (element.has_tag_name("map") && name == "layers") {
                self.list(name, element, items, depth)?;
            }
        }
        for child in children(element).filter(|&child| list_of(child).is_none()) {
            self.child(child, depth)?;
        }
        self.tree.close();
        Ok(())
    }

    /// Adds the fields that a child gives to its parent's object.
    fn child(&mut self, child: Node, depth: usize) -> ImportResult<()> {
        let tag = child.tag_name().name();
        match tag {
            "properties" => self.list(tag, child, children(child).collect(), depth)?,
            "image" => self.image(child),
            "data" => self.data(child),
            "polygon" | "polyline" => self.outline(child)?,
            "point" | "ellipse" | "capsule" => {
                self.tree.text(tag, child.range());
                self.tree.flag(true, child.range());
            }
            _ => {
                self.tree.text(tag, child.range());
                self.element(child, depth + 1)?;
            }
        }
        Ok(())
    }

    fn list(&mut self, name: &str, owner: Node, items: Vec<Node>, depth: usize) -> ImportResult<()> {
        self.open_list(name, owner);
        for item in items {
            self.element(item, depth + 1)?;
        }
        self.tree.close();
        Ok(())
    }

    fn open_list(&mut self, name: &str, element: Node) {
        self.tree.text(name, element.range());
        self.tree.open(Type::Array, element.range());
    }

    fn field(&mut self, name: &str, value: &str, span: Range<usize>) {
        self.tree.text(name, span.clone());
        self.tree.text(value, span);
    }

    fn attribute(&mut self, name: &str, attribute: Attribute) {
        self.field(name, attribute.value(), attribute.range_value());
    }

    /// Numbers stay text, since the reader takes them in quotes.
    fn attributes(&mut self, element: Node) {
        let is_switch = element.has_tag_name("property") && element.attribute("type") == Some("bool");
        for attribute in element.attributes() {
            if is_switch && attribute.name() == "value" {
                self.tree.text("value", attribute.range_value());
                self.tree.flag(!["false", "0", ""].contains(&attribute.value()), attribute.range_value());
            } else {
                self.attribute(attribute.name(), attribute);
            }
        }
    }

    fn image(&mut self, image: Node) {
        for (written, name) in [
            ("source", "image"),
            ("trans", "transparentcolor"),
            ("width", "imagewidth"),
            ("height", "imageheight"),
        ] {
            if let Some(attribute) = image.attribute_node(written) {
                self.attribute(name, attribute);
            }
        }
        if let Some(data) = children(image).find(|child| child.has_tag_name("data")) {
            self.field("image", &format!("data:;base64,{}", data.text().unwrap_or_default()), data.range());
        }
    }

    /// A layer's tiles, whole or in chunks.
    fn data(&mut self, data: Node) {
        self.attributes(data);
        let encoding = data.attribute("encoding");
        let chunks: Vec<_> = children(data).filter(|child| child.has_tag_name("chunk")).collect();
        if chunks.is_empty() {
            let mut ancestors = data.ancestors();
            // An empty layer of an endless map has no chunks.
            if !ancestors.any(|element| element.attribute("infinite") == Some("1"))
                || children(data).next().is_some()
                || !data.text().unwrap_or_default().trim().is_empty()
            {
                self.gids(data, encoding);
            }
            return;
        }
        self.open_list("chunks", data);
        for chunk in chunks {
            self.tree.open(Type::Object, chunk.range());
            self.attributes(chunk);
            self.gids(chunk, encoding);
            self.tree.close();
        }
        self.tree.close();
    }

    fn gids(&mut self, owner: Node, encoding: Option<&str>) {
        let texts = owner.children().filter(Node::is_text);
        if encoding.is_some_and(|encoding| encoding.eq_ignore_ascii_case("base64")) {
            self.field("data", &String::from_iter(texts.filter_map(|text| text.text())), owner.range());
            return;
        }
        self.open_list("data", owner);
        for text in texts {
            for (word, span) in words(text.text().unwrap_or_default(), text.range().start) {
                self.tree.text(word, span);
            }
        }
        for tile in children(owner) {
            self.tree.text(tile.attribute("gid").unwrap_or("0"), tile.range());
        }
        self.tree.close();
    }

    /// The points of a polygon or a polyline.
    fn outline(&mut self, shape: Node) -> ImportResult<()> {
        let Some(points) = shape.attribute_node("points") else {
            return Err(ImportError::bad_level("this has no `points`", &self.source.locate(shape.range())));
        };
        self.open_list(shape.tag_name().name(), shape);
        let mut numbers = words(points.value(), points.range_value().start);
        while let Some((x, span)) = numbers.next() {
            self.tree.open(Type::Object, span.clone());
            self.field("x", x, span);
            if let Some((y, span)) = numbers.next() {
                self.field("y", y, span);
            }
            self.tree.close();
        }
        self.tree.close();
        Ok(())
    }
}
