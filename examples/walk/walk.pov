#version 3.7;
global_settings { assumed_gamma 1 }
#default { finish { ambient 0.14 diffuse 0.75 specular 0.3 roughness 0.01 } }

camera { location <3.6, 1.4, -2.4> look_at <0, 0.82, 0> right x * image_width / image_height angle 38 translate Ahead }
light_source { <-30, 50, -40> rgb <1.1, 1.04, 0.95> }
light_source { <40, 15, -30> rgb <0.2, 0.24, 0.32> shadowless }
background { rgb <0.62, 0.74, 0.9> }
fog { fog_type 2 distance 50 rgb <0.62, 0.74, 0.9> fog_alt 1 }
plane { y, 0 pigment { checker rgb 0.75, rgb <0.5, 0.54, 0.6> scale 0.6 } finish { specular 0 } }

object { Pelvis.figure pigment { rgb <0.8, 0.42, 0.14> } }
