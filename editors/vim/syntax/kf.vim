" Scripts for kf, the keyframe animator. A line that starts with no keyword is a note.
if exists("b:current_syntax")
  finish
endif

syntax case match
syntax match kfNote /^.*$/
syntax match kfStatement /\v^\s*(SOURCE|FILENUMBER|FRAMES|FPS|ANIMATIONPOINT|KEYS|PATH|LOOP|EXPR|EASE|BONE|POSE|POSEKEYS|IK|AIM|MOTION|RETARGET|CAMERA|MOVE|REPLACE|TEMPLATE|CONST|MARK|INCLUDE|FOR|DATA|TEXT|ATTACH|MODEL|TRAJECTORY|PLAY|LOOK|SHOT|TITLE|GRAPH|AUDIO|BLUR|SPRING|SWAY|BODY|PHYSICS|JOINT|ROPE|CLOTH|GRADE|SUBTITLES)>\s*[:= ].*$/ contains=kfKeyword,kfOption,kfNumber,kfText,kfComment
syntax match kfKeyword /\v(^\s*|:\s*)@<=(SOURCE|FILENUMBER|FRAMES|FPS|ANIMATIONPOINT|KEYS|PATH|LOOP|EXPR|EASE|BONE|POSE|POSEKEYS|IK|AIM|MOTION|RETARGET|CAMERA|MOVE|REPLACE|TEMPLATE|CONST|MARK|INCLUDE|FOR|DATA|TEXT|ATTACH|MODEL|TRAJECTORY|PLAY|LOOK|SHOT|TITLE|GRAPH|AUDIO|BLUR|SPRING|SWAY|BODY|PHYSICS|JOINT|ROPE|CLOTH|GRADE|SUBTITLES)>/ contained
syntax match kfOption /\v(:\s*)@<=\l[a-z_.-]*\ze\s*\=/ contained
syntax match kfNumber /\v<\d+(\.\d+)?([eE][-+]?\d+)?s?>/ contained
syntax region kfText start=/"/ end=/"/ oneline contained
syntax match kfComment /\v\s(\/\/|#(\s|$)).*$/ contained

highlight default link kfNote Comment
highlight default link kfComment Comment
highlight default link kfKeyword Keyword
highlight default link kfOption Identifier
highlight default link kfNumber Number
highlight default link kfText String

let b:current_syntax = "kf"
