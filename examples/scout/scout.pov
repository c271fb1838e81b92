// The scene does not mention the model, so kf adds it at the end.
#version 3.7;
global_settings { assumed_gamma 1 }
#default { finish { ambient 0.18 diffuse 0.75 } }

camera { location <0.6, 2, -5.6> look_at <-0.3, 0.8, 0> right x * image_width / image_height angle 44 }
light_source { <-10, 25, -30> rgb <1.1, 1.04, 0.95> }
light_source { <30, 10, -10> rgb <0.2, 0.24, 0.32> shadowless }
background { rgb <0.62, 0.74, 0.9> }
fog { fog_type 2 distance 60 rgb <0.62, 0.74, 0.9> fog_alt 3 }
plane { y, 0 pigment { checker rgb <0.5, 0.45, 0.38> rgb <0.42, 0.38, 0.32> } }
