<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="ground" tilewidth="16" tileheight="16" tilecount="4" columns="4">
 <image source="ground.png" width="64" height="16"/>
 <tile id="0" type="earth"><properties><property name="collidable" type="bool" value="true"/></properties></tile>
 <tile id="1" type="ice"><objectgroup draworder="index" id="2"><object id="1" x="0" y="16"><polygon points="0,0 16,0 16,-16"/></object></objectgroup></tile>
 <tile id="2" type="plank"><objectgroup draworder="index" id="2"><object id="1" x="0" y="0" width="16" height="4"/></objectgroup></tile>
</tileset>
