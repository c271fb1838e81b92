#version 3.7;
global_settings { assumed_gamma 1 }
#default { finish { ambient 0.14 diffuse 0.75 specular 0.3 roughness 0.01 } }

camera { location Cam look_at Gaze right x * image_width / image_height angle 75 }
light_source { <-30, 50, -40> rgb <1.1, 1.04, 0.95> }
light_source { <40, 15, -30> rgb <0.2, 0.24, 0.32> shadowless }
background { rgb <0.62, 0.74, 0.9> }
fog { fog_type 2 distance 150 rgb <0.62, 0.74, 0.9> fog_alt 3 }
plane { y, 0 pigment { checker rgb 0.75, rgb <0.5, 0.54, 0.6> scale 2 } finish { specular 0 } }

#declare Column = union {
  box { <-0.6, 0, -0.6>, <0.6, 0.3, 0.6> }
  cone { 0, 0.42, y * 4, 0.34 }
  box { <-0.55, 4, -0.55>, <0.55, 4.25, 0.55> }
  pigment { rgb <0.9, 0.84, 0.72> }
}
#for (Turn, 0, 315, 45)
  object { Column translate x * 6.5 rotate y * (Turn + 12) }
#end

cylinder { 0, y * 0.4, 1.6 pigment { rgb <0.2, 0.24, 0.3> } }
sphere { y * 1.6, 1.2 pigment { rgb Glow } finish { ambient 0.3 reflection 0.25 } }
