// A speaker that lies on its back, and a row of lamps. Render it with `--image exr`, so that they glow fully.
#version 3.7;
global_settings { assumed_gamma 1 }

camera { location <0, 1.7, -4.2> look_at <0, 0.85, 0> right x * image_width / image_height angle 52 }
light_source { <-3, 6, -4> rgb <0.8, 0.75, 0.7> }
light_source { <4, 2, -2> rgb <0.08, 0.1, 0.25> shadowless }
#default { finish { ambient 0.02 diffuse 0.7 specular 0.4 roughness 0.02 } }

#declare Floor = plane { y, 0 pigment { rgb <0.02, 0.02, 0.035> } finish { specular 0 reflection 0.18 } }
object { Floor }

cylinder { 0, y * 0.36, 0.85 pigment { rgb <0.2, 0.07, 0.03> } }
torus { 0.78, 0.035 translate y * 0.37 pigment { rgb <0.2, 0.8, 1> } finish { emission 0.3 + 3 * Flash } }
#declare Cone = cylinder {
  y * 0.2, y * 0.4, 0.72
  pigment { onion color_map { [0.85 rgb 0.05] [0.85 rgb 0.12] } scale 0.12 translate y * 0.4 }
}
object { Cone }

#declare Ball = sphere { 0, 0.09 pigment { rgb <1, 0.65, 0.15> } finish { reflection 0.3 metallic emission 0.15 } }

// Each column lights as many of its ten lamps as its band is loud.
#for (Band, 0, 11)
  #for (Lamp, 0, 9)
    box {
      <-0.15, 0, 0>, <0.15, 0.13, 0.05>
      translate <0.4 * Band - 2.2, 0.05 + 0.19 * Lamp, 1.8>
      pigment { rgb <0.1 + Lamp / 10, 0.9 - Lamp / 11, 0.2 + Band / 14> }
      finish { diffuse 0.02 specular 0 emission (Lamp + 0.5 < 10 * Level[Band] ? 2 : 0.01) }
    }
  #end
#end
