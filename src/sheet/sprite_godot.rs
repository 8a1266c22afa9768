//! A sprite sheet's `SpriteFrames` resource for Godot. It is in the text format of Godot 3, which Godot 4 reads too.

use super::sprite_atlas::SpriteAtlas;
use crate::base::diagnostic::decimal;
use crate::output::OutputKind;

impl SpriteAtlas<'_> {
    pub fn to_godot(&self) -> String {
        let mut text = format!(
            "[gd_resource type=\"SpriteFrames\" load_steps={} format=2]\n\n[ext_resource path={} type=\"Texture\" id=1]\n",
            self.page.rects.len() + 2,
            string(self.image_name)
        );
        let cell = self.framing.cell;
        for (id, rect) in (1..).zip(&self.page.rects) {
            let ([x, y], [left, top], size) = (rect.in_sheet, rect.in_cell, rect.size);
            text += &format!("\n[sub_resource type=\"AtlasTexture\" id={id}]\natlas = ExtResource( 1 )\n");
            text += &format!("region = Rect2( {x}, {y}, {}, {} )\n", size.width, size.height);
            if size != cell {
                text += &format!(
                    "margin = Rect2( {left}, {top}, {}, {} )\n",
                    cell.width - size.width,
                    cell.height - size.height
                );
            }
        }

        let mut ids = 1..;
        let mut animations = Vec::new();
        for strip in self.strips {
            let frames = strip.sprites.iter().zip(&mut ids).map(|(_, id)| format!("SubResource( {id} )"));
            animations.push(format!(
                "{{\n\"frames\": [ {} ],\n\"loop\": {},\n\"name\": {},\n\"speed\": {}\n}}",
                Vec::from_iter(frames).join(", "),
                strip.loops,
                string(&self.tag_name(strip)),
                decimal(1.0 / strip.interval, 6)
            ));
        }
        let (mark, [x, y]) = (OutputKind::SPRITE_FRAMES_MARK, self.framing.pivot);
        let scale = decimal(self.framing.pixels_per_unit, 6);
        text += &format!("\n[resource]\nanimations = [ {} ]\n", animations.join(", "));
        text + &format!(
            "__meta__ = {{\n{mark},\n\"pivot\": Vector2( {x}, {y} ),\n\"pixels_per_unit\": {scale}\n}}\n"
        )
    }
}

/// Godot's strings have JSON's escapes.
fn string(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}
