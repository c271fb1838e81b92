
// Makes the camera in use look at Kf_Centre from Kf_Distance away. It keeps its focal blur and its
// normal. An orthographic window is as wide as the angle is at that distance.
#macro Kf_Fit(Kf_Centre, Kf_Forward, Kf_Vertical, Kf_Hand, Kf_Distance, Kf_Angle, Kf_Is_Parallel, Kf_Sharpest)
  #if (!Kf_Has_Camera) Kf_Use(camera { Kf_Start() Kf_End() }) #end
  #declare Kf_Original = Kf_Cameras[0];
  // From version 3.5 a copy takes only transforms, but a new camera starts from the default one.
  #if (version >= 3.5) #default { camera { Kf_Original } } #end
  Kf_Use(camera {
    #if (version < 3.5) Kf_Original perspective #end
    Kf_Start()
    #declare Kf_Samples = 1;
    #declare Kf_Is_Orthographic = Kf_Is_Parallel;
    location Kf_location(Kf_Centre - Kf_Forward * Kf_Distance)
    direction z up y right x * Kf_Hand * Kf_Aspect
    sky Kf_sky(Kf_Vertical)
    angle (Kf_Angle)
    look_at Kf_look_at(Kf_Centre)
    focal_point Kf_focal_point(Kf_Sharpest)
    #if (version < 3.5 & Kf_Is_Parallel) orthographic #end
    Kf_End()
  })
#end
