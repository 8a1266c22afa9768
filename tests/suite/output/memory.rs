//! Films and sound that are given in memory.

use rigreel::{Film, Loader};
use serde_json::json;

use crate::support::sound::{amplitude, tone, wav};
use crate::support::*;

#[test]
fn a_film_in_memory_is_the_file_that_would_be_written() {
    let folder = Folder::with(&edited("/audio", json!([{"file": "tone.wav"}])));
    folder.write("tone.wav", wav(1.0, tone));
    let scene = Loader::new().scale(4).load([folder.path("scene.json")]).unwrap();
    let film = Film::new(&scene);
    for (name, (bytes, summary)) in
        [("film.mp4", film.to_mp4().unwrap()), ("film.gif", film.to_gif().unwrap())]
    {
        let written = film.write(folder.path(name)).unwrap();
        assert!(bytes == folder.read(name), "{name}");
        assert_eq!(format!("{summary:?}"), format!("{written:?}"));
    }
}

#[test]
fn an_mp4_in_memory_is_enlarged_to_whole_cells_and_keeps_its_shape() {
    for (size, resolution, wanted) in [
        ((64, 48), (32, 24), (128, 96)),
        ((64, 48), (64, 24), (256, 192)),
        ((225, 170), (32, 24), (256, 192)),
    ] {
        let loader = Loader::new().size(size.0, size.1).resolution(resolution.0, resolution.1);
        let scene = loader.load_text(&base().to_string(), "scene.json").unwrap();
        let (_, summary) = Film::new(&scene).to_mp4().unwrap();
        assert_eq!(summary.size(), wanted);
        assert!(summary.notes()[0].contains("enlarged"));
    }
}

#[test]
fn stretches_of_sound_join_and_stop_at_the_films_end() {
    let folder = Folder::holding("tone.wav", wav(1.0, tone));
    let scene = folder.load(&edited("/audio", json!([{"file": "tone.wav", "t": 0.25}]))).unwrap();
    let [whole, silence, rest] =
        [-1.0..9.0, 0.0..0.25, 0.25..f64::INFINITY].map(|seconds| scene.sound(seconds).unwrap());
    let loudness = |samples: &[[i16; 2]]| {
        amplitude(&Vec::from_iter(samples.iter().map(|sample| f32::from(sample[0]) / 32768.0)))
    };
    assert!(whole.len() == 24_000 && loudness(&silence) == 0.0 && loudness(&rest) > 0.1);
    assert!(whole == [silence, rest].concat());
    assert!(scene.has_sound() && !load(&base()).has_sound());
}
