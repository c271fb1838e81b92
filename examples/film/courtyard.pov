#version 3.7;
global_settings { assumed_gamma 1 }

#declare Eye = <2, 4.2, -10>;
#declare Focus = <0, 1.1, 0>;
#declare Lens = 62;
#declare Ball = <3.4, 0.4, 0>;
#declare Bearing = 90;

camera { location Eye right x * image_width / image_height angle Lens look_at Focus }
light_source { <-30, 45, -35> rgb <1.25, 1.1, 0.85> }
light_source { <20, 30, -10> rgb <0.16, 0.2, 0.3> shadowless }
sky_sphere { pigment { gradient y color_map { [0 rgb <0.75, 0.8, 0.85>] [0.4 rgb <0.15, 0.33, 0.75>] } } }

#declare Stone = texture { pigment { rgb <0.8, 0.62, 0.42> } finish { ambient 0.08 } }
plane { y, 0 pigment { checker rgb <0.55, 0.42, 0.3>, rgb <0.42, 0.24, 0.16> rotate y * 45 } }

// An arcade on three sides.
#for (Side, -1, 1)
  difference {
    box { <-7.4, 0, 6.8>, <7.4, 3.6, 7.4> }
    #for (Arch, -2, 2)
      box { <-0.95, -1, 6>, <0.95, 1.9, 8> translate x * 2.7 * Arch }
      cylinder { z * 6, z * 8, 0.95 translate <2.7 * Arch, 1.9, 0> }
    #end
    texture { Stone }
    rotate y * 90 * Side
  }
#end

// The fountain.
union {
  difference { cylinder { 0, y * 0.7, 2 } cylinder { y * 0.2, y, 1.75 } }
  cone { 0, 0.35, y * 1.5, 0.15 }
  sphere { y * 1.7, 0.3 }
  texture { Stone }
}
disc { y * 0.58, y, 1.8 pigment { rgb <0.03, 0.2, 0.3> } normal { ripples 0.2 scale 0.3 } finish { reflection 0.35 } }

sphere {
  0, 0.4
  pigment { radial frequency 3 color_map { [0.5 rgb <0.9, 0.04, 0.02>] [0.5 rgb 1] } rotate x * 90 }
  finish { specular 0.6 roughness 0.01 }
  rotate <0, 0, -Bearing * 3.4 / 0.4>
  rotate y * -Bearing
  translate Ball
}
