//! The formats that are refused by name.

use serde_json::json;

use crate::support::*;

#[test]
fn a_format_that_is_not_read_is_named_by_its_content_or_its_ending() {
    for (file, bytes, name) in [
        ("a.xml", &b"\xef\xbb\xbf<?xml version=\"1.0\"?>\n<COLLADA version=\"1.4.1\">"[..], "Collada"),
        ("a.DAE", b"", "Collada"),
        ("a.model", b"PMX \0\0\0\x40", "PMX"),
        ("a.obj", b"IDP2\x08\0\0\0", "MD2"),
        ("a.glb", b"IDP3\x0f\0\0\0", "MD3"),
        ("a.iqm", b"INTERQUAKEMODEL\0", "IQM"),
        ("a.txt", b"#usda 1.0\n", "USD"),
        ("a.usdz", b"PK\x03\x04", "USD"),
        ("a.blend", b"\x28\xb5\x2f\xfd", "Blender"),
    ] {
        let folder = Folder::holding(file, bytes);
        for loaded in [folder.open(file), folder.load(&json!({"actors": [{"model": file}]}))] {
            let found = diagnostics_of(loaded);
            assert_eq!(codes(&found), ["unsupported"], "{file}");
            assert!(first_of(&found).message().contains(name), "{found}");
            assert!(first_of(&found).help().unwrap().contains("GLB") || found.to_string().contains("glTF"));
        }
    }
}

#[test]
fn a_format_that_is_read_loads_under_such_an_ending() {
    assert!(Folder::holding("a.stl", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n").open("a.stl").is_ok());
    assert!(Folder::holding("a.blend", base().to_string()).open("a.blend").is_ok());
}
