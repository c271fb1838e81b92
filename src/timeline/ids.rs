//! The indices by which the parts of a graph refer to each other.

index_vec::define_index_type! { pub struct TrackId = u32; }
index_vec::define_index_type! { pub struct ModelId = u32; }
index_vec::define_index_type! { pub struct TrajectoryId = u32; }
index_vec::define_index_type! { pub struct SpringId = u32; }
index_vec::define_index_type! { pub struct SwayId = u32; }
index_vec::define_index_type! { pub struct BodyId = u32; }
index_vec::define_index_type! { pub struct SoftBodyId = u32; }
index_vec::define_index_type! { pub struct SolverId = u32; }
index_vec::define_index_type! { pub struct RetargetId = u32; }
index_vec::define_index_type! { pub struct AttachmentId = u32; }
index_vec::define_index_type! {
    /// Identifies what poses one figure: a recording, or a chain of clips.
    pub struct ClipId = u32;
}
index_vec::define_index_type! {
    /// Identifies one reference to a carried bone's value at a fixed time.
    pub struct FixedValueId = u32;
}
index_vec::define_index_type! {
    /// Identifies any other reference to a value at another time.
    pub struct ShiftId = u32;
}
