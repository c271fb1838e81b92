#version 3.7;
global_settings { assumed_gamma 1 }
#default { finish { ambient 0.14 diffuse 0.75 specular 0.3 roughness 0.01 } }

camera { location <2.5, 5, -9.5> look_at <0, 0.7, 0> right x * image_width / image_height angle 52 }
light_source { <-30, 50, -40> rgb <1.1, 1.04, 0.95> }
light_source { <40, 15, -30> rgb <0.2, 0.24, 0.32> shadowless }
background { rgb <0.62, 0.74, 0.9> }
fog { fog_type 2 distance 150 rgb <0.62, 0.74, 0.9> fog_alt 3 }
plane { y, 0 pigment { rgb <0.42, 0.3, 0.18> } finish { specular 0 } }

// Each shape is modelled in its bone's own frame: the joint at the origin, the bone along x.
#declare Ring = union {
  sphere { x * 0.45, 0.56 pigment { rgb <0.25, 0.65, 0.05> } }
  sphere { <0.45, 0.52, 0>, 0.13 pigment { rgb <1, 0.6, 0.02> } }
  #for (Side, -1, 1, 2)
    sphere { <0.45, -0.46, 0.36 * Side>, 0.17 pigment { rgb <0.08, 0.2, 0.02> } }
  #end
}
#declare Face = union {
  sphere { x * 0.55, 0.7 pigment { rgb <0.9, 0.15, 0.05> } }
  #for (Side, -1, 1, 2)
    sphere { <1.08, -0.05, 0.3 * Side>, 0.2 pigment { rgb 1 } }
    sphere { <1.21, -0.1, 0.34 * Side>, 0.1 pigment { rgb 0.01 } }
    cylinder { <0.7, 0.5, 0.2 * Side>, <1.25, 1, 0.45 * Side>, 0.03 pigment { rgb 0.03 } }
    sphere { <1.25, 1, 0.45 * Side>, 0.1 pigment { rgb <1, 0.6, 0.02> } }
  #end
}

#for (K, 0, dimension_size(Body, 1) - 1)
  object { Ring Body[K].world }
#end
object { Face Face.world }
