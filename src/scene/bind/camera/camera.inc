// Written by kf, for CAMERA.
//
// A scene cannot ask a camera where it is. So each camera's items pass through these macros, which
// follow what POV-Ray does with them. A declared camera becomes an index into the arrays, and index
// 0 is the camera in use. Kf_Finish moves that one, by a transform that changes nothing else.

#declare Kf_Most = 1000;
#declare Kf_Cameras = array[Kf_Most];
#declare Kf_States = array[Kf_Most][8];
#declare Kf_Orthographic_Flags = array[Kf_Most]; //+ orthographic
#declare Kf_Count = 0;
#declare Kf_Has_Camera = 0;

#macro Kf_Start()
  #declare Kf_At = <0, 0, 0>; #declare Kf_Ahead = z; #declare Kf_Top = y; #declare Kf_Side = x;
  #declare Kf_Sky = y; #declare Kf_Target = <0, 0, 0>; #declare Kf_Sharp = <0, 0, 0>;
  #declare Kf_Aims = 0; #declare Kf_Is_Placed = 0; #declare Kf_Focuses = 0;
  #declare Kf_Samples = 0; #declare Kf_Is_Copy = 0; #declare Kf_Turns = 0;
  #declare Kf_Is_Orthographic = 0; //+ orthographic
  #declare Kf_Pending = transform {}
#end

#macro Kf_Load(Kf_I)
  #declare Kf_At = Kf_States[Kf_I][0]; #declare Kf_Ahead = Kf_States[Kf_I][1];
  #declare Kf_Top = Kf_States[Kf_I][2]; #declare Kf_Side = Kf_States[Kf_I][3];
  #declare Kf_Sky = Kf_States[Kf_I][4]; #declare Kf_Target = Kf_States[Kf_I][5];
  #declare Kf_Sharp = Kf_States[Kf_I][6];
  #local Kf_Flags = Kf_States[Kf_I][7];
  #declare Kf_Aims = Kf_Flags.x; #declare Kf_Is_Placed = Kf_Flags.y; #declare Kf_Focuses = Kf_Flags.z;
  #declare Kf_Is_Orthographic = Kf_Orthographic_Flags[Kf_I]; //+ orthographic
#end

#macro Kf_Save(Kf_I)
  #declare Kf_States[Kf_I][0] = Kf_At; #declare Kf_States[Kf_I][1] = Kf_Ahead;
  #declare Kf_States[Kf_I][2] = Kf_Top; #declare Kf_States[Kf_I][3] = Kf_Side;
  #declare Kf_States[Kf_I][4] = Kf_Sky; #declare Kf_States[Kf_I][5] = Kf_Target;
  #declare Kf_States[Kf_I][6] = Kf_Sharp;
  #declare Kf_States[Kf_I][7] = <Kf_Aims, Kf_Is_Placed, Kf_Focuses>;
  #declare Kf_Orthographic_Flags[Kf_I] = Kf_Is_Orthographic; //+ orthographic
#end

#macro Kf_Copy(Kf_I)
  Kf_Load(Kf_I)
  #declare Kf_Is_Copy = 1;
  #declare Kf_Original = Kf_Cameras[Kf_I];
  Kf_Original
#end

// Before version 3.5, a camera carries on from the one before.
#macro Kf_Carry_On()
  #if (version < 3.5 & Kf_Has_Camera) Kf_Copy(0) #end
#end

#macro Kf_Apply(Kf_Transform, Kf_Point)
  #local Kf_Function = function { transform { Kf_Transform } }
  #local Kf_Image = Kf_Function(Kf_Point.x, Kf_Point.y, Kf_Point.z);
  Kf_Image
#end

// From version 3.5, look_at and then the transforms apply at the camera's end.
#macro Kf_Settle()
  #if (Kf_Turns)
    #declare Kf_Ahead = Kf_Target - Kf_At;
    #if (vlength(vcross(Kf_Sky, Kf_Ahead)) > 1e-10 * vlength(Kf_Ahead))
      #declare Kf_Side = vcross(Kf_Sky, Kf_Ahead);
    #end
    #declare Kf_Top = vcross(Kf_Ahead, Kf_Side);
  #end
  #local Kf_Zero = <0, 0, 0>;
  #local Kf_Origin = Kf_Apply(Kf_Pending, Kf_Zero);
  #declare Kf_At = Kf_Apply(Kf_Pending, Kf_At);
  #declare Kf_Ahead = Kf_Apply(Kf_Pending, Kf_Ahead) - Kf_Origin;
  #declare Kf_Top = Kf_Apply(Kf_Pending, Kf_Top) - Kf_Origin;
  #declare Kf_Side = Kf_Apply(Kf_Pending, Kf_Side) - Kf_Origin;
  #declare Kf_Pending = transform {}
  #declare Kf_Turns = 0;
#end

#macro Kf_Projection(Kf_V) #declare Kf_Is_Orthographic = Kf_V; #end //+ orthographic
#macro Kf_location(Kf_V) #declare Kf_At = Kf_V * <1, 1, 1>; (Kf_V) #end
#macro Kf_direction(Kf_V) #declare Kf_Ahead = Kf_V * <1, 1, 1>; (Kf_V) #end
#macro Kf_up(Kf_V) #declare Kf_Top = Kf_V * <1, 1, 1>; (Kf_V) #end
#macro Kf_right(Kf_V) #declare Kf_Side = Kf_V * <1, 1, 1>; (Kf_V) #end
#macro Kf_sky(Kf_V) #declare Kf_Sky = Kf_V * <1, 1, 1>; (Kf_V) #end
#macro Kf_blur_samples(Kf_V) #declare Kf_Samples = 1; (Kf_V) #end
#macro Kf_focal_point(Kf_V)
  #declare Kf_Sharp = Kf_V * <1, 1, 1>; #declare Kf_Focuses = 1;
  (Kf_V)
#end
#macro Kf_look_at(Kf_V)
  #declare Kf_Target = Kf_V * <1, 1, 1>; #declare Kf_Aims = 1; #declare Kf_Turns = 1;
  #if (version < 3.5) Kf_Settle() #declare Kf_Is_Placed = 0; #end
  (Kf_V)
#end
#macro Kf_Step(Kf_Transform)
  #declare Kf_Pending = transform { transform Kf_Pending transform Kf_Transform }
  #declare Kf_Is_Placed = 1;
  #if (version < 3.5) Kf_Settle() #end
  transform { Kf_Transform }
#end

#macro Kf_Turn(Kf_Centre, Kf_Axis, Kf_Degrees)
  #if (Kf_Degrees != 0)
    #local Kf_X = vaxis_rotate(x, Kf_Axis, Kf_Degrees);
    #local Kf_Y = vaxis_rotate(y, Kf_Axis, Kf_Degrees);
    #local Kf_Z = vaxis_rotate(z, Kf_Axis, Kf_Degrees);
    #declare Kf_Move = transform {
      transform Kf_Move translate -Kf_Centre Kf_Axes(Kf_X, Kf_Y, Kf_Z) translate Kf_Centre
    }
  #end
#end

#macro Kf_Axes(Kf_A, Kf_B, Kf_C)
  matrix <Kf_A.x, Kf_A.y, Kf_A.z, Kf_B.x, Kf_B.y, Kf_B.z, Kf_C.x, Kf_C.y, Kf_C.z, 0, 0, 0>
#end

// The axes of a view along Kf_Forward, with Kf_Vertical as nearly upward as can be.
#macro Kf_View(Kf_Forward, Kf_Vertical)
  #local Kf_Z = vnormalize(Kf_Forward);
  #local Kf_X = vnormalize(vcross(Kf_Vertical, Kf_Z));
  #local Kf_Y = vcross(Kf_Z, Kf_X);
  Kf_Axes(Kf_X, Kf_Y, Kf_Z)
#end

// Sets Kf_Move to what the script asks of the settled camera, and Kf_Aim to the point that it
// looks at, if it has one.
#macro Kf_Plan()
  #local Kf_Sky = Kf_Wanted_up; //+ up
  #declare Kf_Move = transform {}
  #declare Kf_Has_Aim = (Kf_Aims & !Kf_Is_Placed);
  #declare Kf_Aim = Kf_Has_Aim * Kf_Target;
  #local Kf_Eye = Kf_At;
  #local Kf_Forward = Kf_Ahead;
  #local Kf_Vertical = Kf_Top;
  #ifdef (Kf_Wanted_location) #local Kf_Eye = Kf_Wanted_location; #end
  #ifdef (Kf_Wanted_look_at) #declare Kf_Aim = Kf_Wanted_look_at; #declare Kf_Has_Aim = 1; #end
  #if (defined(Kf_Wanted_location) | defined(Kf_Wanted_look_at))
    #if (Kf_Has_Aim)
      #local Kf_Forward = Kf_Aim - Kf_Eye;
      #if (vlength(Kf_Forward) = 0) #error "CAMERA: location and look_at are the same point" #end
      #local Kf_Vertical = Kf_Sky;
      #if (vlength(vcross(Kf_Sky, vnormalize(Kf_Forward))) = 0)
        #local Kf_Vertical = vcross(Kf_Forward, Kf_Side);
      #end
    #end
    #declare Kf_Move = transform {
      translate -Kf_At
      transform { Kf_View(Kf_Ahead, Kf_Top) inverse }
      Kf_View(Kf_Forward, Kf_Vertical)
      translate Kf_Eye
    }
  #end
  #ifdef (Kf_Wanted_roll) Kf_Turn(Kf_Eye, Kf_Forward, Kf_Wanted_roll) #end

  #local Kf_Around = Kf_Aim;
  #ifdef (Kf_Wanted_around) #local Kf_Around = Kf_Wanted_around; #end
  #ifdef (Kf_Wanted_dolly)
    #declare Kf_Move = transform {
      transform Kf_Move translate (Kf_Eye - Kf_Around) * (Kf_Wanted_dolly - 1)
    }
    // Distance does not show in an orthographic view, so its window shrinks too. //+ orthographic
    #if (Kf_Is_Orthographic) //+ orthographic
      #local Kf_Near = Kf_Eye + (Kf_Eye - Kf_Around) * (Kf_Wanted_dolly - 1); //+ orthographic
      #declare Kf_Move = transform { //+ orthographic
        transform Kf_Move translate -Kf_Near //+ orthographic
        scale max(Kf_Wanted_dolly, 1e-6) translate Kf_Near //+ orthographic
      } //+ orthographic
    #end //+ orthographic
  #end
  #ifdef (Kf_Wanted_tilt)
    #local Kf_Level = vcross(Kf_Sky, Kf_Around - Kf_Eye);
    #if (vlength(Kf_Level) = 0) #local Kf_Level = vcross(Kf_Vertical, Kf_Forward); #end
    Kf_Turn(Kf_Around, Kf_Level, Kf_Wanted_tilt)
  #end
  #ifdef (Kf_Wanted_orbit) Kf_Turn(Kf_Around, Kf_Sky, Kf_Wanted_orbit) #end
#end

// The last items of every camera. A copy of a declared one takes nothing but transforms.
#macro Kf_End()
  #local Kf_Written_At = Kf_At;
  Kf_Settle()
  #if (Kf_Is_Copy & version >= 3.5)
    #if (defined(Kf_Wanted_focus) & vlength(Kf_At - Kf_Written_At) > 0)
      #warning "CAMERA: this copy of a camera is moved, so focus is measured from where it was declared"
    #end
  #else
    #if (version < 3.5) #local Kf_Written_At = Kf_At; #end
    Kf_Plan()
    #local Kf_Refocuses = (defined(Kf_Wanted_location) | defined(Kf_Wanted_dolly));
    #local Kf_Refocuses = (Kf_Refocuses & Kf_Focuses & !Kf_Is_Placed);
    #local Kf_Focus = Kf_Sharp;
    // The transforms have carried the focal point, and the look_at point, with the camera. //+ focus
    #if (Kf_Focuses & Kf_Is_Placed & version >= 3.5) //+ focus
      #local Kf_Focus = Kf_At + vnormalize(Kf_Ahead) * vlength(Kf_Sharp - Kf_Written_At); //+ focus
      #local Kf_Refocuses = (defined(Kf_Wanted_location) | defined(Kf_Wanted_dolly)); //+ focus
    #end //+ focus
    #if (defined(Kf_Wanted_aperture) & !Kf_Focuses)
      #local Kf_Focus = Kf_Aim; #local Kf_Refocuses = 1;
      #if (Kf_Aims & !Kf_Has_Aim) #local Kf_Focus = Kf_At + Kf_Ahead; #end //+ focus
    #end
    #ifdef (Kf_Wanted_focus) #local Kf_Focus = Kf_Wanted_focus; #local Kf_Refocuses = 1; #end
    #local Kf_Distance = vlength(Kf_Focus - Kf_Apply(Kf_Move, Kf_At));
    #if (Kf_Refocuses) focal_point (Kf_Written_At + x * Kf_Distance) #end
    #ifdef (Kf_Wanted_angle) angle (Kf_Wanted_angle) #end
    #ifdef (Kf_Wanted_aperture)
      aperture (Kf_Wanted_aperture)
      #if (!Kf_Samples & !Kf_Is_Copy & Kf_Wanted_aperture != 0) blur_samples 24 #end
    #end
  #end
#end

#macro Kf_Keep(Kf_Camera)
  #declare Kf_Count = Kf_Count + 1;
  #if (Kf_Count = Kf_Most) #error "CAMERA: the scene declares more than 999 cameras" #end
  #declare Kf_Cameras[Kf_Count] = Kf_Camera;
  Kf_Save(Kf_Count)
  (Kf_Count + 0)
#end

#macro Kf_Use(Kf_Camera)
  #declare Kf_Cameras[0] = Kf_Camera;
  #declare Kf_Has_Camera = 1;
  Kf_Save(0)
#end

#macro Kf_Finish()
  #if (!Kf_Has_Camera) Kf_Use(camera { Kf_Start() Kf_End() }) #end
  Kf_Load(0)
  Kf_Plan()
  #declare Kf_Original = Kf_Cameras[0];
  camera { Kf_Original transform { Kf_Move } }
#end
