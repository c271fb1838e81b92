#version 3.7;
global_settings { assumed_gamma 1 }
#default { finish { ambient 0.14 diffuse 0.75 specular 0.3 roughness 0.01 } }

camera { location <0, 3.6, -13> look_at <0, 2.5, 0> right x * image_width / image_height angle 50 }
light_source { <-30, 50, -40> rgb <1.1, 1.04, 0.95> }
light_source { <40, 15, -30> rgb <0.2, 0.24, 0.32> shadowless }
background { rgb <0.62, 0.74, 0.9> }
fog { fog_type 2 distance 150 rgb <0.62, 0.74, 0.9> fog_alt 3 }
plane { y, 0 pigment { checker rgb 0.75, rgb <0.5, 0.54, 0.6> scale 2 } finish { specular 0 } }

sphere {
  0, 0.8
  pigment {
    radial frequency 3 rotate x * 70
    color_map { [0.5 rgb <0.9, 0.08, 0.04>] [0.5 rgb <1, 0.9, 0.7>] }
  }
  rotate z * Roll
  translate y * 0.8
  scale <1 / sqrt(Squash), Squash, 1 / sqrt(Squash)>
  translate <Xpos, Height, 0>
}
