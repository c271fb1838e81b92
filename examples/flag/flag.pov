// A pole on a lawn. The script makes a flag and a rope, which this scene textures.
#version 3.7;
global_settings { assumed_gamma 1 }

camera { location <1.2, 2.1, -6.2> look_at <1.1, 2.75, 0> right x * image_width / image_height angle 48 }
light_source { <-30, 40, -35> rgb <1.25, 1.18, 1.05> }
light_source { <30, 10, -20> rgb <0.12, 0.16, 0.25> shadowless }
sky_sphere { pigment { gradient y color_map { [0 rgb <0.72, 0.8, 0.9>] [0.45 rgb <0.12, 0.3, 0.75>] } } }
fog { fog_type 2 distance 90 fog_alt 2 rgb <0.72, 0.8, 0.9> }
#default { finish { ambient 0.16 diffuse 0.75 } }

plane { y, 0 pigment { bozo color_map { [0 rgb <0.1, 0.25, 0.04>] [1 rgb <0.2, 0.36, 0.08>] } } }

#declare Pole = union {
  cylinder { <-0.04, 0, 0>, <-0.04, 4.1, 0>, 0.035 pigment { rgb 0.85 } }
  sphere { <-0.04, 4.15, 0>, 0.07 pigment { rgb <0.9, 0.65, 0.1> } finish { specular 0.8 } }
}
object { Pole }

// On a cloth, u runs from its first corner to its second, and v from its first to its fourth.
object {
  Flag.model
  texture {
    uv_mapping
    pigment {
      object {
        cylinder { -z, z, 0.2 scale <2 / 3, 1, 1> translate <0.3, 0.5, 0> }
        pigment { gradient y color_map { [0.2 rgb <0.9, 0.25, 0.02>] [0.2 rgb 0.9] [0.8 rgb 0.9] [0.8 rgb <0.9, 0.25, 0.02>] } scale 1.001 }
        pigment { rgb <0.01, 0.3, 0.35> }
      }
    }
  }
}
object { Halyard.model pigment { rgb <0.8, 0.7, 0.5> } }
