// A tiled floor, and the pieces that the script makes copies of. Lengths are in metres.
#version 3.7;
global_settings { assumed_gamma 1 }

camera { location <-3, 2, -6> look_at <0, 0.5, 0> right x * image_width / image_height angle 48 }
light_source { <-8, 14, -9> rgb <1.15, 1.05, 0.9> area_light x * 2.5, z * 2.5, 5, 5 adaptive 1 circular orient }
light_source { <12, 6, -8> rgb <0.16, 0.2, 0.28> shadowless }
background { rgb <0.62, 0.7, 0.8> }
fog { distance 200 rgb <0.62, 0.7, 0.8> }
#default { finish { ambient 0.14 diffuse 0.75 specular 0.25 roughness 0.02 } }

#declare Floor = plane {
  y, 0
  pigment { checker rgb <0.66, 0.64, 0.6> rgb <0.58, 0.56, 0.52> translate y * 0.5 }
  finish { specular 0 }
}
object { Floor }

// Each piece stands on the origin. A domino falls along x.
#declare Tile = box {
  <-0.04, 0, -0.14>, <0.04, 0.5, 0.14>
  pigment { gradient y color_map { [0.49 rgb <0.75, 0.04, 0.03>] [0.49 rgb 0.9] [0.51 rgb 0.9] [0.51 rgb <0.75, 0.04, 0.03>] } scale 0.501 }
}
#declare Post = box { <-0.08, 0, -0.08>, <0.08, 0.5, 0.08> pigment { rgb <0.85, 0.55, 0.2> } }
#declare Deck = box { <-0.45, 0, -0.45>, <0.45, 0.08, 0.45> pigment { rgb <0.05, 0.25, 0.6> } }

#declare Marble = sphere { <-5.6, 0.45, 0>, 0.13 pigment { rgb <0.9, 0.7, 0.1> } finish { reflection 0.3 metallic } }
object { Marble }
