//! What the window keeps between loads, so that a drag or a save does again only the work that it changed.
//!
//! A file is kept by its id and the hash of its bytes. An unchanged file thus gives the very same skeleton, model or
//! motion as before, and what pass 2 builds from those is kept by their identity.

use super::build::shared::BuildMemos;
use super::load::cache::{FileCache, FileMemos};
use super::memo::AnyMemo;
use crate::base::error::Result;
use crate::files::FileIds;

#[derive(Default)]
pub struct ReloadCache {
    file_ids: FileIds,
    files: FileMemos,
    built: BuildMemos,
}

impl ReloadCache {
    /// Runs `load` with all that was kept. A failure, as in the middle of an edit, drops nothing of the last good load.
    pub(super) fn lend<T>(
        &mut self,
        cache: &mut FileCache,
        load: impl FnOnce(&mut FileCache) -> Result<T>,
    ) -> Result<T> {
        for memo in self.each_memo() {
            memo.enable();
        }
        self.swap_with(cache);
        let loaded = load(cache);
        self.swap_with(cache);
        for memo in self.each_memo() {
            memo.end_load(loaded.is_ok());
        }
        loaded
    }

    fn swap_with(&mut self, cache: &mut FileCache) {
        std::mem::swap(&mut self.file_ids, &mut cache.store.ids);
        std::mem::swap(&mut self.files, &mut cache.file_memos);
        std::mem::swap(&mut self.built, &mut cache.build_memos);
    }

    fn each_memo(&mut self) -> [&mut dyn AnyMemo; 8] {
        let FileMemos { contents, documents, images, sounds } = &mut self.files;
        let BuildMemos { auto_rigs, rigs, bodies, motions } = &mut self.built;
        [contents, documents, images, sounds, auto_rigs, rigs, bodies, motions]
    }
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::path::{Path, PathBuf};
    use std::sync::Arc;

    use serde_json::json;

    use super::*;
    use crate::base::ids::ObjectId;
    use crate::{Loader, Scene};

    const WEDGE: &str = "mtllib wedge.mtl\nusemtl paint\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";

    struct Project {
        folder: tempfile::TempDir,
        cache: ReloadCache,
    }

    impl Project {
        /// A heat-bound figure whose motion has an unmatched track, and a prop whose colour is in a second file.
        fn new() -> Self {
            let project = Self { folder: tempfile::tempdir().unwrap(), cache: ReloadCache::default() };
            project.write("wedge.obj", WEDGE);
            project.write("wedge.mtl", "newmtl paint\nKd 1 0 0\n");
            project.write_motion("head");
            project.write_scene(0.0);
            project
        }

        fn path(&self, name: &str) -> PathBuf {
            self.folder.path().join(name)
        }

        fn write(&self, name: &str, text: &str) {
            fs::write(self.path(name), text).unwrap();
        }

        fn write_motion(&self, bone: &str) {
            let keys = json!([{"t": 0, "rot": [0, 0, 0]}, {"t": 1, "rot": [60, 0, 0]}]);
            self.write("nod.json", &json!({"tracks": {bone: keys, "tail": keys}}).to_string());
        }

        fn write_scene(&self, x: f64) {
            let actor = json!({"model": "builtin:humanoid", "bind": "heat", "animation": "nod.json", "position": [x, 0, 0]});
            self.write(
                "scene.json",
                &json!({"actors": [actor], "props": [{"model": "wedge.obj"}]}).to_string(),
            );
        }

        /// Also checks that the scene is the one that a fresh load gives.
        fn reload(&mut self) -> Scene {
            let path = self.path("scene.json");
            let scene = Loader::new().reload([&path], &mut self.cache, &mut Vec::new()).unwrap();
            let fresh = Scene::load(&path).unwrap();
            assert_eq!(scene.diagnostics().to_string(), fresh.diagnostics().to_string());
            assert_eq!(scene.diagnostics().unmatched_bones().len(), 1);
            assert_eq!(Vec::<&Path>::from_iter(scene.files()), Vec::from_iter(fresh.files()));
            assert_eq!(scene.fingerprint, fresh.fingerprint);
            assert!(scene.draw(0.5) == fresh.draw(0.5));
            scene
        }
    }

    /// Whether the two scenes share the actor's body, its clip, and the prop's body.
    fn shared(a: &Scene, b: &Scene) -> [bool; 3] {
        let [actor, prop] = [0, 1].map(ObjectId);
        let clip = |scene: &Scene| scene.objects[actor].performance.clip.clone().unwrap();
        let shares_body = |object: ObjectId| Arc::ptr_eq(&a.objects[object].body, &b.objects[object].body);
        [shares_body(actor), Arc::ptr_eq(&clip(a), &clip(b)), shares_body(prop)]
    }

    #[test]
    fn moving_an_actor_builds_nothing_again() {
        let mut project = Project::new();
        let before = project.reload();
        project.write_scene(0.5);
        assert_eq!(shared(&before, &project.reload()), [true; 3]);
    }

    #[test]
    fn actors_and_reloads_share_one_automatic_rig() {
        let mut project = Project::new();
        let [before, after] = [1, 2].map(|x| {
            let actor = json!({"model": "builtin:humanoid", "skeleton": "auto", "position": [x, 0, 0]});
            project.write("scene.json", &json!({"actors": [actor, actor]}).to_string());
            Loader::new().reload([project.path("scene.json")], &mut project.cache, &mut Vec::new()).unwrap()
        });
        assert!(Arc::ptr_eq(&before.objects[ObjectId(0)].body, &after.objects[ObjectId(1)].body));
    }

    #[test]
    fn a_changed_file_is_built_again_and_so_is_one_that_names_it() {
        let mut project = Project::new();
        let first = project.reload();
        project.write_motion("chest");
        let second = project.reload();
        assert_eq!(shared(&first, &second), [true, false, true]);
        project.write("wedge.mtl", "newmtl paint\nKd 0 1 0\n");
        assert_eq!(shared(&second, &project.reload()), [true, true, false]);
    }

    #[test]
    fn a_file_that_appears_takes_the_place_of_the_one_that_stood_in_for_it() {
        let mut project = Project::new();
        project.write("wedge.obj", &WEDGE.replace("wedge.mtl", "paint.mtl"));
        let before = project.reload();
        project.write("paint.mtl", "newmtl paint\nKd 0 0 1\n");
        assert_eq!(shared(&before, &project.reload()), [true, true, false]);
    }

    #[test]
    fn what_a_scene_no_longer_uses_is_dropped_but_not_for_a_broken_edit() {
        let mut project = Project::new();
        let body = Arc::downgrade(&project.reload().objects[ObjectId(0)].body);
        let path = project.path("scene.json");
        for (text, is_kept) in [("{\"actors\": [", true), ("{\"actors\": []}", false)] {
            project.write("scene.json", text);
            let loaded = Loader::new().reload([&path], &mut project.cache, &mut Vec::new());
            assert_eq!((loaded.is_err(), body.upgrade().is_some()), (is_kept, is_kept), "{text}");
        }
    }
}
