
// Sets Kf_Lamp_Move, which turns a lamp about the centre of the orbit as the script turns the view,
// but for its roll. Lamps may come before the camera, so kf gives the camera that it has measured.
#macro Kf_Plan_Lamps(Kf_Eye, Kf_Forward, Kf_Vertical, Kf_Own_Sky, Kf_Has_Target, Kf_Own_Target)
  Kf_Start()
  #declare Kf_At = Kf_Eye; #declare Kf_Ahead = Kf_Forward; #declare Kf_Top = Kf_Vertical;
  #declare Kf_Side = vcross(Kf_Top, Kf_Ahead); #declare Kf_Sky = Kf_Own_Sky;
  #declare Kf_Aims = Kf_Has_Target; #declare Kf_Target = Kf_Own_Target;
  Kf_Plan()
  #local Kf_Pivot = Kf_Aim;
  #ifdef (Kf_Wanted_around) #local Kf_Pivot = Kf_Wanted_around; #end

  #local Kf_Moved_Pivot = Kf_Apply(Kf_Move, Kf_Pivot);
  #local Kf_New_X = Kf_Apply(Kf_Move, Kf_Pivot + x) - Kf_Moved_Pivot;
  #local Kf_New_Y = Kf_Apply(Kf_Move, Kf_Pivot + y) - Kf_Moved_Pivot;
  #local Kf_New_Z = Kf_Apply(Kf_Move, Kf_Pivot + z) - Kf_Moved_Pivot;
  #declare Kf_Move = transform {}
  #ifdef (Kf_Wanted_roll) Kf_Turn(Kf_Pivot, Kf_Ahead, -Kf_Wanted_roll) #end
  #declare Kf_Lamp_Move = transform {
    transform Kf_Move translate -Kf_Pivot Kf_Axes(Kf_New_X, Kf_New_Y, Kf_New_Z) translate Kf_Pivot
  }
#end
