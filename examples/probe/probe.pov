#version 3.7;
global_settings { assumed_gamma 1 }
#default { finish { ambient 0.2 diffuse 0.75 } }

#declare View = transform { translate -z * 13 rotate <16, -25, 0> translate y * 2.3 }
camera { right x * image_width / image_height angle 44 transform View }
light_source { <-8, 30, -12> rgb 1 }
background { rgb <0.02, 0.03, 0.06> }

// A floor ruled in metres, and a mast with a mark at each one
box { <-4, -0.1, -4>, <4, 0, 4> pigment { checker rgb <0.1, 0.13, 0.2> rgb <0.13, 0.17, 0.25> translate y / 2 } }
cylinder { 0, y * 5, 0.015 pigment { rgb 0.7 } }
#for (K, 1, 5) sphere { y * K, 0.05 pigment { rgb 0.7 } } #end

#declare Count = dimension_size(Bead, 1);
#for (K, 0, Count - 1)
  #declare Age = K / Count;
  sphere { Bead[K], (K = 0 ? 0.22 : 0.11 - 0.09 * Age) pigment { rgb <1 - Age, 0.45, Age> } finish { specular 0.4 } }
#end

// The caption hangs in front of the camera.
text {
  internal 1 Label 0.01, 0 scale 0.06 translate <-0.37, 0.23, 1> transform View
  pigment { rgb 1 } finish { emission 1 diffuse 0 ambient 0 } no_shadow
}
