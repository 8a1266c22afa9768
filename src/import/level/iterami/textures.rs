//! The images that iterami's entities name: in the level's table of data URLs, or in a folder.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;
use std::slice;

use crate::base::diagnostic::{Code, Finding, listed, quoted_path};
use crate::document::Texture;
use crate::files;
use crate::import::ImportResult;
use crate::import::level::builder::LevelBuilder;
use crate::import::level::dialect::Value;

pub struct Textures<'v> {
    data_urls: HashMap<String, Value<'v>>,
    folder: PathBuf,
    /// By name. `None` for one that is missing.
    loaded: BTreeMap<String, Option<Texture>>,
}

impl<'v> Textures<'v> {
    pub fn new(level: Value<'v>, builder: &LevelBuilder) -> Self {
        Self {
            data_urls: level.get("textures").map(Value::members).unwrap_or_default().into_iter().collect(),
            folder: builder.options.textures.clone().unwrap_or_else(|| builder.folder().join("textures")),
            loaded: BTreeMap::new(),
        }
    }

    /// `None` if it is missing, or is the game's default, which is plain white.
    pub fn get(&mut self, name: &str, builder: &mut LevelBuilder) -> ImportResult<Option<Texture>> {
        if name.trim_end_matches(".png") == "default" && !self.data_urls.contains_key(name) {
            return Ok(None);
        }
        if !self.loaded.contains_key(name) {
            let texture = self.load(name, builder)?;
            self.loaded.insert(name.to_owned(), texture);
        }
        Ok(self.loaded[name].clone())
    }

    fn load(&self, name: &str, builder: &mut LevelBuilder) -> ImportResult<Option<Texture>> {
        builder.spend_on_search()?;
        let image = if let Some(url) = self.data_urls.get(name) {
            files::decode_data_url(&url.text()?)
                .map_err(|cause| url.error(format_args!("cannot be read: {cause}")))?
        } else {
            let file_names = [name.to_owned(), format!("{name}.png")];
            let Some(path) = builder.find_file(slice::from_ref(&self.folder), &file_names) else {
                return Ok(None);
            };
            builder.read_file(&path)?
        };
        builder.spend_on_image(&image)?;
        Ok(Some(builder.texture(name, image)))
    }

    pub fn warn_of_missing(&self, builder: &mut LevelBuilder) {
        let missing: Vec<_> = self
            .loaded
            .iter()
            .filter(|(_, texture)| texture.is_none())
            .map(|(name, _)| name.as_str())
            .collect();
        if missing.is_empty() {
            return;
        }
        let folder = quoted_path(&self.folder);
        let message = format!("{folder} has no {}; plain white stands in", listed(missing));
        let help = "save the game's images there, or give the set a `textures` folder";
        builder.add_finding(Finding::warning(Code::MissingFile, message).help(help));
    }
}
