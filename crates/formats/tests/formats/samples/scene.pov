// Something of everything. /* Not a comment's start.
camera { location <0, 0, 14> up <0, 1, 0> right <1.5, 0, 0> look_at <0, 0, 0> }
light_source { <-10, 10, 10> color rgb <1, 0.5, 0.25> }
background { color rgb <0.1, 0.2, 0.3> }
/* Comments /* nest */ here. */
sphere { <1, 0, 0>, 2
  pigment { color rgbf <0.8, 0.4, 0.2, 0.5> }
  finish { ambient 1 diffuse 0.5 specular 0.4 roughness 0.01 reflection 0.25 refraction 0.5 ior 1.33 }
  scale 2 rotate <90, 0, 90> translate <3, 0, 0>
}
plane { <0, 2, 0>, -4 pigment { rgb 1 } }
box { <1, 1, 1>, <-2, -1, -1e0> pigment { colour rgb <1, 1, 1> } }
triangle { <0, 0, 0>, <1, 0, 0>, <0, +1, .0> }
