cbuffer Frame : register(b0) {
    float4x4 to_clip;
    float clock;
    uint lamp_count;
};

cbuffer Sky : register(b1) {
    float haze;
    float3 sun;
};
