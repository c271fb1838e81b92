// The template for Script.kfs. kf fills in the sphere's place and spin for each frame.
#version 3.7;
global_settings { assumed_gamma 1 }

camera { location <9, 5, -62> look_at <9, -1.5, 0> right x * image_width / image_height angle 54 }

light_source { <-30, 60, -50> rgb <1.15, 1.08, 0.98> }
light_source { <60, 20, -60> rgb <0.18, 0.22, 0.3> shadowless }

sky_sphere {
  pigment { gradient y color_map { [0 rgb <0.78, 0.84, 0.92>] [0.3 rgb <0.16, 0.34, 0.72>] } }
}
fog { fog_type 2 distance 260 rgb <0.78, 0.84, 0.92> fog_offset -14 fog_alt 8 }

plane {
  y, -14.5
  pigment { checker rgb <0.8, 0.78, 0.74>, rgb <0.42, 0.46, 0.52> scale 12 }
  finish { diffuse 0.8 reflection 0.1 }
}

sphere {
  0, 4.5
  texture {
    pigment {
      radial
      color_map {
        [0.25 rgb <0.85, 0.05, 0.04>] [0.25 rgb 0.95] [0.5 rgb 0.95]
        [0.5 rgb <0.02, 0.2, 0.75>] [0.75 rgb <0.02, 0.2, 0.75>] [0.75 rgb <1, 0.62, 0.02>]
      }
      frequency 2
      rotate <-25, 0, 20>
    }
    finish { ambient 0.12 diffuse 0.8 specular 0.6 roughness 0.004 reflection 0.05 }
    rotate <0,TextSpin,0>
  }
  translate <Xpos,Ypos,Zpos>
}
