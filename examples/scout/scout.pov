// The scene does not mention the model, so kf adds it at the end.
#version 3.7;
global_settings { assumed_gamma 1 }
#default { finish { ambient 0.18 diffuse 0.75 } }

camera { location <0, 2, -6> look_at y right x * image_width / image_height angle 48 }
light_source { <-10, 25, -30> rgb <1.1, 1.04, 0.95> }
light_source { <30, 10, -10> rgb <0.2, 0.24, 0.32> shadowless }
background { rgb <0.62, 0.74, 0.9> }
fog { fog_type 2 distance 150 rgb <0.62, 0.74, 0.9> fog_alt 3 }

// Two buried balls make a mound and a rise in a level field.
#declare Hill = union {
  plane { y, 0 }
  sphere { <-1.6, -5.55, 0.2>, 6 }
  sphere { <2.6, -11.6, 1.5>, 12 }
}
object { Hill pigment { checker rgb <0.3, 0.46, 0.16> rgb <0.2, 0.34, 0.1> translate y * 0.6 scale <1, 9, 1> } }

// The mark, and the balloon.
intersection {
  object { Hill translate y * 0.004 }
  cylinder { <1.5, 0.1, 0.5>, <1.5, 1, 0.5>, 0.45 }
  pigment { rgb <0.85, 0.75, 0.4> }
}
union {
  sphere { 0, 0.2 scale <1, 1.2, 1> pigment { rgb <0.9, 0.1, 0.1> } finish { phong 0.7 } }
  cylinder { 0, -0.7 * y, 0.005 pigment { rgb 0.9 } }
  translate Drift
}
