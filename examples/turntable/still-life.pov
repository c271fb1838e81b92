// An ordinary still. Nothing in it was written with animation in mind.
#version 3.7;
global_settings { assumed_gamma 1 }
#default { finish { ambient 0.1 diffuse 0.75 } }

camera { location <0, 4, -9> look_at <0, 1.1, 0> right x * image_width / image_height angle 42 }
light_source { <-14, 22, -12> rgb <1.15, 1.05, 0.9> area_light x * 4, z * 4, 3, 3 adaptive 1 }
light_source { <16, 9, 10> rgb <0.25, 0.3, 0.42> shadowless }
background { rgb <0.07, 0.08, 0.11> }

// The table
cylinder { -y * 0.25, 0, 3.1 pigment { rgb <0.5, 0.3, 0.16> } finish { reflection 0.06 } }

#declare Vase = lathe {
  cubic_spline 9,
  <0, -0.2>, <0.45, 0>, <0.85, 0.6>, <0.9, 1.3>, <0.45, 2>, <0.3, 2.4>, <0.42, 2.8>, <0.5, 2.9>, <0.6, 3>
  sturm
  pigment { gradient y color_map { [0.8 rgb <0.03, 0.2, 0.55>] [0.8 rgb 0.9] } scale 0.5 }
  finish { specular 0.6 roughness 0.005 reflection 0.08 }
}
object { Vase translate <-0.9, 0, 0.7> }

#declare Fruit = sphere { y * 0.45, 0.45 finish { specular 0.3 roughness 0.02 } }
object { Fruit pigment { rgb <0.95, 0.35, 0.02> } translate <0.1, 0, -1.3> }
object { Fruit pigment { rgb <0.7, 0.03, 0.03> } translate <-1.2, 0, -1.1> }
object { Fruit pigment { rgb <0.45, 0.65, 0.05> } scale 0.8 translate <0.4, 0, 2> }

// Two books, with a brass ring on them
box { <-0.9, 0, -0.6>, <0.9, 0.3, 0.6> pigment { rgb <0.05, 0.3, 0.2> } rotate y * 60 translate <1.5, 0, 0.2> }
box { <-0.8, 0.3, -0.5>, <0.8, 0.55, 0.5> pigment { rgb <0.8, 0.72, 0.55> } rotate y * 85 translate <1.5, 0, 0.2> }
torus {
  0.5, 0.1 rotate <90, 30, 0> translate <1.5, 1.15, 0.2>
  pigment { rgb <0.9, 0.62, 0.2> } finish { metallic specular 0.9 reflection { 0.35 metallic } }
}
