#import engine::{
    fog,
    noise::simplex,
}

#if FOG_MODE == 2
@group(3) @binding(0) var<storage> settings: fog::Fog;
#else ifndef NO_FOG
@group(3) @binding(0) var<uniform> settings: fog::Fog;
#endif
