#version 3.7;
global_settings { assumed_gamma 1 }
#default { finish { ambient 0.14 diffuse 0.75 specular 0.3 roughness 0.01 } }

camera { location <0, 4.5, -14> look_at <0, 2.9, 0> right x * image_width / image_height angle 38 }
light_source { <-30, 50, -40> rgb <1.1, 1.04, 0.95> }
light_source { <40, 15, -30> rgb <0.2, 0.24, 0.32> shadowless }
background { rgb <0.62, 0.74, 0.9> }
fog { fog_type 2 distance 150 rgb <0.62, 0.74, 0.9> fog_alt 3 }
plane { y, 0 pigment { checker rgb 0.75, rgb <0.5, 0.54, 0.6> scale 2 } finish { specular 0 } }

#declare Paint = pigment { rgb <0.9, 0.3, 0.03> }
#declare Steel = texture { pigment { rgb <0.2, 0.23, 0.28> } finish { reflection 0.15 } }

#macro Block(Centre, Half)
  superellipsoid { <0.25, 0.25> scale Half translate Centre }
#end
// A ball joint, and the limb that hangs from it.
#macro Limb(Joint, Length, Width)
  sphere { Joint, Width * 1.1 texture { Steel } }
  Block(Joint - y * Length * 0.53, <Width, Length * 0.37, Width>)
#end

// Nested unions play the part of glPushMatrix: each bone's `.local` moves all that is inside.
union {
  Block(<0, -0.3, 0>, <0.95, 0.85, 0.55>)
  object { Block(<0, -1.35, 0>, <0.7, 0.22, 0.4>) texture { Steel } }
  cylinder { 0, y * 1.9, 0.05 texture { Steel } }
  Block(<0, 1.1, 0>, <0.55, 0.42, 0.45>)
  object { Block(<0, 1.15, -0.3>, <0.42, 0.14, 0.2>) pigment { rgb <0.1, 0.8, 1> } finish { ambient 0.7 } }
  sphere { y * 1.9, 0.11 }

  union {
    Limb(<1.25, 0.25, 0>, 0.95, 0.24)
    union { Limb(<1.25, -0.7, 0>, 1.1, 0.21) ForeL.local }
    ArmL.local
  }
  union {
    Limb(<-1.25, 0.25, 0>, 0.95, 0.24)
    union { Limb(<-1.25, -0.7, 0>, 1.1, 0.21) ForeR.local }
    ArmR.local
  }
  union {
    Limb(<0.45, -1.6, 0>, 1.1, 0.29)
    union { Limb(<0.45, -2.7, 0>, 1.1, 0.26) Block(<0.45, -3.85, -0.2>, <0.32, 0.15, 0.55>) ShinL.local }
    ThighL.local
  }
  union {
    Limb(<-0.45, -1.6, 0>, 1.1, 0.29)
    union { Limb(<-0.45, -2.7, 0>, 1.1, 0.26) Block(<-0.45, -3.85, -0.2>, <0.32, 0.15, 0.55>) ShinR.local }
    ThighR.local
  }
  pigment { Paint }
  Bust.local
}
