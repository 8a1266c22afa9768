//! The code of each kind of diagnostic. Scripts match on these names, so none may change.

/// Makes `Code` and `Fault`, and the names of both, from one line for each.
macro_rules! codes {
    (loading { $($code:ident => $code_name:literal,)* } film { $($fault:ident => $fault_name:literal,)* }) => {
        /// A kind of problem, found in loading a scene or in its film.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Code {
            $($code,)*
            Fault(Fault),
        }

        /// A fault that shows only in the finished film. Each is a note that a scene can `allow`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Fault {
            $($fault,)*
        }

        impl Code {
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$code => $code_name,)*
                    $(Self::Fault(Fault::$fault) => $fault_name,)*
                }
            }
        }

        impl Fault {
            /// Every fault, with the name of its code.
            pub const CODES: &[(&str, Self)] = &[$(($fault_name, Self::$fault),)*];
        }
    };
}

codes! {
    loading {
        AmbiguousLook => "ambiguous-look",
        AttachCycle => "attach-cycle",
        AutoRig => "auto-rig",
        BadFont => "bad-font",
        BadLevel => "bad-level",
        BadModel => "bad-model",
        BadSound => "bad-sound",
        BadTexture => "bad-texture",
        BadValue => "bad-value",
        BoneCycle => "bone-cycle",
        CannotAct => "cannot-act",
        CannotRig => "cannot-rig",
        ColourRange => "colour-range",
        EmptyFile => "empty-file",
        EmptyScene => "empty-scene",
        FaceIndex => "face-index",
        LeftOut => "left-out",
        Limit => "limit",
        LooseBone => "loose-bone",
        MissingField => "missing-field",
        MissingFile => "missing-file",
        MissingGlyph => "missing-glyph",
        NewerFormat => "newer-format",
        NoDirection => "no-direction",
        NoFeet => "no-feet",
        NoFloor => "no-floor",
        NoModel => "no-model",
        NoRoute => "no-route",
        NoStride => "no-stride",
        NoUvs => "no-uvs",
        NotAScene => "not-a-scene",
        OnTheSpot => "on-the-spot",
        OutsideRoot => "outside-root",
        Overridden => "overridden",
        RepeatedBone => "repeated-bone",
        RepeatedKey => "repeated-key",
        SeveralClips => "several-clips",
        SkeletonFit => "skeleton-fit",
        Syntax => "syntax",
        TimeCycle => "time-cycle",
        TooManyWeights => "too-many-weights",
        UnknownBeat => "unknown-beat",
        UnknownBone => "unknown-bone",
        UnknownClip => "unknown-clip",
        UnknownEntity => "unknown-entity",
        UnknownField => "unknown-field",
        UnknownLook => "unknown-look",
        UnknownMarker => "unknown-marker",
        UnknownMesh => "unknown-mesh",
        UnknownMorph => "unknown-morph",
        UnknownParent => "unknown-parent",
        UnmatchedBone => "unmatched-bone",
        UnreadableFile => "unreadable-file",
        Unsupported => "unsupported",
        Url => "url",
        WrongCount => "wrong-count",
        WrongLength => "wrong-length",
        WrongPart => "wrong-part",
        WrongType => "wrong-type",
        ZUp => "z-up",
    }
    film {
        NeverSeen => "never-seen",
        BlankFrame => "blank-frame",
        CameraInside => "camera-inside",
        InsideOut => "inside-out",
        FootSlide => "foot-slide",
        OffGround => "off-ground",
        WalksBackwards => "walks-backwards",
        LoopPop => "loop-pop",
        LongWayRound => "long-way-round",
        SkinStretch => "skin-stretch",
        ThroughWall => "through-wall",
        FaceHidden => "face-hidden",
        OutOfReach => "out-of-reach",
        ActorsCollide => "actors-collide",
        NeckTwist => "neck-twist",
        PosePop => "pose-pop",
        CutOff => "cut-off",
        CrossesLine => "crosses-line",
        JumpCut => "jump-cut",
    }
}
