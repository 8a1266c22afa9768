//! Indices that the compiler can tell apart. Each numbers the items of one [`TiVec`].

pub use typed_index_collections::{TiSlice, TiVec, ti_vec};

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub usize);

        impl From<usize> for $name {
            #[inline]
            fn from(index: usize) -> Self {
                Self(index)
            }
        }

        impl From<$name> for usize {
            #[inline]
            fn from(id: $name) -> Self {
                id.0
            }
        }
    )*};
}

ids! {
    /// An actor or a prop of a scene. The actors come first.
    ObjectId,
    /// A bone of one skeleton, in the order in which the bones were listed.
    BoneId,
    /// One of the meshes that a scene's draws share.
    MeshId,
    /// One of the textures that a scene's draws share.
    TextureId,
    /// A file that a scene was read from, by whatever path it was reached.
    FileId,
}
