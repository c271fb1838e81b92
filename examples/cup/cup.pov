#version 3.7;
global_settings { assumed_gamma 1 }
#default { finish { ambient 0.16 diffuse 0.75 } }

camera { location <-1.5, 1.7, -2.5> look_at <0, 1.1, -0.2> right x * image_width / image_height angle 42 }
light_source { <-10, 25, -30> rgb <1.1, 1.04, 0.95> }
light_source { <30, 10, -10> rgb <0.2, 0.24, 0.32> shadowless }
background { rgb <0.62, 0.74, 0.9> }
plane { y, 0 pigment { rgb <0.45, 0.48, 0.52> } }

union {
  box { <-0.6, 0.91, -0.8>, <0.5, 0.95, -0.3> }
  cylinder { <-0.05, 0, -0.55>, <-0.05, 0.91, -0.55>, 0.05 }
  pigment { rgb <0.12, 0.25, 0.3> }
}
object { Hips.figure pigment { rgb <0.85, 0.58, 0.3> } finish { specular 0.3 } }
union {
  difference { cone { 0, 0.04, y * 0.12, 0.05 } cone { y * 0.01, 0.033, y * 0.121, 0.044 } }
  torus { 0.03, 0.007 rotate x * 90 translate <-0.055, 0.065, 0> }
  pigment { rgb <0.85, 0.08, 0.05> } finish { specular 0.6 }
  Cup.world
}
