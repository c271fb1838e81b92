#version 3.7;
global_settings { assumed_gamma 1 }
#default { finish { ambient 0.14 diffuse 0.75 specular 0.3 roughness 0.01 } }

camera { location <2, 5, -13> look_at <0, 2.3, 0> right x * image_width / image_height angle 44 }
light_source { <-30, 50, -40> rgb <1.1, 1.04, 0.95> }
light_source { <40, 15, -30> rgb <0.2, 0.24, 0.32> shadowless }
background { rgb <0.62, 0.74, 0.9> }
fog { fog_type 2 distance 150 rgb <0.62, 0.74, 0.9> fog_alt 3 }
plane { y, 0 pigment { checker rgb 0.75, rgb <0.5, 0.54, 0.6> scale 2 } finish { specular 0 } }

#declare Dark = pigment { rgb <0.08, 0.09, 0.12> }
#declare Yellow = pigment { rgb <1, 0.6, 0.02> }

union {
  cone { 0, 1.1, y * 0.5, 0.8 }
  cylinder { 0, y, 0.35 }
  pigment { Dark }
}
union {
  sphere { 0, 0.55 pigment { Dark } }
  cone { 0, 0.36, x * Upper.length, 0.27 pigment { Yellow } }
  Upper.world
}
union {
  cylinder { -z * 0.38, z * 0.38, 0.42 pigment { Dark } }
  cone { 0, 0.26, x * (Fore.length - 0.5), 0.14 pigment { Yellow } }
  intersection {
    torus { 0.48, 0.09 }
    plane { x, 0.2 }
    translate x * Fore.length
    pigment { Dark }
  }
  Fore.world
}
sphere { Ball, 0.39 pigment { rgb <0.85, 0.05, 0.08> } }
