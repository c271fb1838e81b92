// The stand-ins of a scene's moving parts. Kf_Moments is declared before this.
#declare Kf_Moment = 0;
#declare Kf_No_Low = <1e30, 1e30, 1e30>;

// Widens a box to hold an object.
#macro Kf_Widen(Kf_Least, Kf_Most, Kf_Piece)
  #local Kf_From = min_extent(Kf_Piece);
  #local Kf_To = max_extent(Kf_Piece);
  #if (vlength(Kf_To - Kf_From) > 1e6) #error "a moving part has no bounds" #end
  #local Kf_Least = <min(Kf_Least.x, Kf_From.x), min(Kf_Least.y, Kf_From.y), min(Kf_Least.z, Kf_From.z)>;
  #local Kf_Most = <max(Kf_Most.x, Kf_To.x), max(Kf_Most.y, Kf_To.y), max(Kf_Most.z, Kf_To.z)>;
#end

// POV-Ray keeps a colour in single precision, so 1e300 is infinite. Multiplied by 0, it is not a
// number, and then no surface, lamp or gamma can make its pixel finite again.
#macro Kf_Stand_In(Kf_Least, Kf_Most)
  #if (Kf_Least.x > Kf_Most.x)
    sphere { 0, 1e-9 no_image no_shadow no_reflection }
  #else
    #local Kf_Margin = 1e-3 * vlength(Kf_Most - Kf_Least) + 1e-6 * vlength(Kf_Most) + 1e-6;
    #local Kf_Box = box { Kf_Least - Kf_Margin, Kf_Most + Kf_Margin hollow }
    #local Kf_Glow = texture { pigment { rgb <1e15, 1e300, 1e15> } finish { emission <1e15, 0, 1e15> } }
    #local Kf_Veil = texture { pigment { rgbft <1, 1e300, 1, 0, 1e20> } }
    union {
      // The medium marks the rays of a camera that is inside the box.
      object {
        Kf_Box no_shadow texture { Kf_Glow } interior_texture { Kf_Glow }
        interior { media { emission 1e15 } }
      }
      object { Kf_Box no_image no_reflection texture { Kf_Veil } interior_texture { Kf_Veil } }
    }
  #end
#end
