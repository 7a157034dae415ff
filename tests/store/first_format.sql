-- A store as the first release wrote it. Every later release must open it: never regenerate it.
BEGIN TRANSACTION;
CREATE TABLE bands (
	band BIGINT NOT NULL, 
	report_id TEXT NOT NULL, 
	PRIMARY KEY (band, report_id), 
	FOREIGN KEY(report_id) REFERENCES reports (id) ON DELETE CASCADE
)
 WITHOUT ROWID

;
INSERT INTO "bands" VALUES(4206877697,'47d4037f1fe4e411');
INSERT INTO "bands" VALUES(5211017109,'47d4037f1fe4e411');
INSERT INTO "bands" VALUES(9325460217,'47d4037f1fe4e411');
INSERT INTO "bands" VALUES(13819079102,'47d4037f1fe4e411');
INSERT INTO "bands" VALUES(18449968544,'47d4037f1fe4e411');
INSERT INTO "bands" VALUES(25356298682,'47d4037f1fe4e411');
INSERT INTO "bands" VALUES(29580101689,'47d4037f1fe4e411');
INSERT INTO "bands" VALUES(33486512036,'47d4037f1fe4e411');
INSERT INTO "bands" VALUES(36315794770,'47d4037f1fe4e411');
INSERT INTO "bands" VALUES(39772992706,'47d4037f1fe4e411');
INSERT INTO "bands" VALUES(45893614129,'47d4037f1fe4e411');
INSERT INTO "bands" VALUES(47949170300,'47d4037f1fe4e411');
INSERT INTO "bands" VALUES(55162998331,'47d4037f1fe4e411');
INSERT INTO "bands" VALUES(56520714916,'47d4037f1fe4e411');
INSERT INTO "bands" VALUES(62787152677,'47d4037f1fe4e411');
INSERT INTO "bands" VALUES(66022187401,'47d4037f1fe4e411');
INSERT INTO "bands" VALUES(69973096074,'47d4037f1fe4e411');
INSERT INTO "bands" VALUES(75937337018,'47d4037f1fe4e411');
INSERT INTO "bands" VALUES(78377206841,'47d4037f1fe4e411');
INSERT INTO "bands" VALUES(82321073866,'47d4037f1fe4e411');
INSERT INTO "bands" VALUES(89973782510,'47d4037f1fe4e411');
INSERT INTO "bands" VALUES(92296989899,'47d4037f1fe4e411');
INSERT INTO "bands" VALUES(96052530889,'47d4037f1fe4e411');
INSERT INTO "bands" VALUES(99143434052,'47d4037f1fe4e411');
INSERT INTO "bands" VALUES(105015424067,'47d4037f1fe4e411');
INSERT INTO "bands" VALUES(107829278752,'47d4037f1fe4e411');
INSERT INTO "bands" VALUES(112957564644,'47d4037f1fe4e411');
INSERT INTO "bands" VALUES(118760175560,'47d4037f1fe4e411');
INSERT INTO "bands" VALUES(121466289667,'47d4037f1fe4e411');
INSERT INTO "bands" VALUES(127948419175,'47d4037f1fe4e411');
INSERT INTO "bands" VALUES(130436989756,'47d4037f1fe4e411');
INSERT INTO "bands" VALUES(136438541293,'47d4037f1fe4e411');
INSERT INTO "bands" VALUES(657045898,'578ee6134058c616');
INSERT INTO "bands" VALUES(7227886189,'578ee6134058c616');
INSERT INTO "bands" VALUES(9416059843,'578ee6134058c616');
INSERT INTO "bands" VALUES(16841232818,'578ee6134058c616');
INSERT INTO "bands" VALUES(18670478583,'578ee6134058c616');
INSERT INTO "bands" VALUES(22259415356,'578ee6134058c616');
INSERT INTO "bands" VALUES(27124250978,'578ee6134058c616');
INSERT INTO "bands" VALUES(32177165283,'578ee6134058c616');
INSERT INTO "bands" VALUES(37236121531,'578ee6134058c616');
INSERT INTO "bands" VALUES(41523437784,'578ee6134058c616');
INSERT INTO "bands" VALUES(46764666046,'578ee6134058c616');
INSERT INTO "bands" VALUES(49089231426,'578ee6134058c616');
INSERT INTO "bands" VALUES(51915864550,'578ee6134058c616');
INSERT INTO "bands" VALUES(58910063208,'578ee6134058c616');
INSERT INTO "bands" VALUES(60714293764,'578ee6134058c616');
INSERT INTO "bands" VALUES(66450212537,'578ee6134058c616');
INSERT INTO "bands" VALUES(69596575230,'578ee6134058c616');
INSERT INTO "bands" VALUES(76259761411,'578ee6134058c616');
INSERT INTO "bands" VALUES(78028175299,'578ee6134058c616');
INSERT INTO "bands" VALUES(83343849713,'578ee6134058c616');
INSERT INTO "bands" VALUES(88458566118,'578ee6134058c616');
INSERT INTO "bands" VALUES(92264102353,'578ee6134058c616');
INSERT INTO "bands" VALUES(97039415538,'578ee6134058c616');
INSERT INTO "bands" VALUES(102749864938,'578ee6134058c616');
INSERT INTO "bands" VALUES(103679298920,'578ee6134058c616');
INSERT INTO "bands" VALUES(110371888648,'578ee6134058c616');
INSERT INTO "bands" VALUES(114937219757,'578ee6134058c616');
INSERT INTO "bands" VALUES(116073626953,'578ee6134058c616');
INSERT INTO "bands" VALUES(123734602650,'578ee6134058c616');
INSERT INTO "bands" VALUES(127706105889,'578ee6134058c616');
INSERT INTO "bands" VALUES(132847536150,'578ee6134058c616');
INSERT INTO "bands" VALUES(136174526073,'578ee6134058c616');
INSERT INTO "bands" VALUES(430869840,'81d730519a53c35b');
INSERT INTO "bands" VALUES(7104614458,'81d730519a53c35b');
INSERT INTO "bands" VALUES(12188229334,'81d730519a53c35b');
INSERT INTO "bands" VALUES(16588975154,'81d730519a53c35b');
INSERT INTO "bands" VALUES(20774000607,'81d730519a53c35b');
INSERT INTO "bands" VALUES(24949179803,'81d730519a53c35b');
INSERT INTO "bands" VALUES(27783823774,'81d730519a53c35b');
INSERT INTO "bands" VALUES(31186138832,'81d730519a53c35b');
INSERT INTO "bands" VALUES(37372738001,'81d730519a53c35b');
INSERT INTO "bands" VALUES(42252622672,'81d730519a53c35b');
INSERT INTO "bands" VALUES(45476695533,'81d730519a53c35b');
INSERT INTO "bands" VALUES(47440824119,'81d730519a53c35b');
INSERT INTO "bands" VALUES(54987087047,'81d730519a53c35b');
INSERT INTO "bands" VALUES(59191968384,'81d730519a53c35b');
INSERT INTO "bands" VALUES(61237050063,'81d730519a53c35b');
INSERT INTO "bands" VALUES(66994048819,'81d730519a53c35b');
INSERT INTO "bands" VALUES(72086778296,'81d730519a53c35b');
INSERT INTO "bands" VALUES(74504850150,'81d730519a53c35b');
INSERT INTO "bands" VALUES(80825963689,'81d730519a53c35b');
INSERT INTO "bands" VALUES(83405992974,'81d730519a53c35b');
INSERT INTO "bands" VALUES(89440363604,'81d730519a53c35b');
INSERT INTO "bands" VALUES(91395072048,'81d730519a53c35b');
INSERT INTO "bands" VALUES(94978186269,'81d730519a53c35b');
INSERT INTO "bands" VALUES(99721462122,'81d730519a53c35b');
INSERT INTO "bands" VALUES(105004471441,'81d730519a53c35b');
INSERT INTO "bands" VALUES(109689399368,'81d730519a53c35b');
INSERT INTO "bands" VALUES(112972509217,'81d730519a53c35b');
INSERT INTO "bands" VALUES(118441983732,'81d730519a53c35b');
INSERT INTO "bands" VALUES(120997791106,'81d730519a53c35b');
INSERT INTO "bands" VALUES(126172145437,'81d730519a53c35b');
INSERT INTO "bands" VALUES(132828713134,'81d730519a53c35b');
INSERT INTO "bands" VALUES(133610642692,'81d730519a53c35b');
INSERT INTO "bands" VALUES(3960895208,'b273095ffe09c0da');
INSERT INTO "bands" VALUES(8572408346,'b273095ffe09c0da');
INSERT INTO "bands" VALUES(12313428838,'b273095ffe09c0da');
INSERT INTO "bands" VALUES(12948163494,'b273095ffe09c0da');
INSERT INTO "bands" VALUES(20859263527,'b273095ffe09c0da');
INSERT INTO "bands" VALUES(25387428641,'b273095ffe09c0da');
INSERT INTO "bands" VALUES(29093804938,'b273095ffe09c0da');
INSERT INTO "bands" VALUES(30997574273,'b273095ffe09c0da');
INSERT INTO "bands" VALUES(35719476692,'b273095ffe09c0da');
INSERT INTO "bands" VALUES(39062401443,'b273095ffe09c0da');
INSERT INTO "bands" VALUES(45455823468,'b273095ffe09c0da');
INSERT INTO "bands" VALUES(49864367148,'b273095ffe09c0da');
INSERT INTO "bands" VALUES(52915134012,'b273095ffe09c0da');
INSERT INTO "bands" VALUES(60124800844,'b273095ffe09c0da');
INSERT INTO "bands" VALUES(63751273523,'b273095ffe09c0da');
INSERT INTO "bands" VALUES(66876334753,'b273095ffe09c0da');
INSERT INTO "bands" VALUES(68821869466,'b273095ffe09c0da');
INSERT INTO "bands" VALUES(73227068050,'b273095ffe09c0da');
INSERT INTO "bands" VALUES(79501230465,'b273095ffe09c0da');
INSERT INTO "bands" VALUES(83967743222,'b273095ffe09c0da');
INSERT INTO "bands" VALUES(89946049288,'b273095ffe09c0da');
INSERT INTO "bands" VALUES(90637450206,'b273095ffe09c0da');
INSERT INTO "bands" VALUES(96212985544,'b273095ffe09c0da');
INSERT INTO "bands" VALUES(99370715844,'b273095ffe09c0da');
INSERT INTO "bands" VALUES(106255923748,'b273095ffe09c0da');
INSERT INTO "bands" VALUES(109443310661,'b273095ffe09c0da');
INSERT INTO "bands" VALUES(112111912124,'b273095ffe09c0da');
INSERT INTO "bands" VALUES(118306235462,'b273095ffe09c0da');
INSERT INTO "bands" VALUES(122154896489,'b273095ffe09c0da');
INSERT INTO "bands" VALUES(126711646174,'b273095ffe09c0da');
INSERT INTO "bands" VALUES(129580704484,'b273095ffe09c0da');
INSERT INTO "bands" VALUES(133225512224,'b273095ffe09c0da');
CREATE TABLE copies (
	report_id TEXT NOT NULL, 
	copy_id TEXT NOT NULL, 
	PRIMARY KEY (report_id, copy_id), 
	FOREIGN KEY(copy_id) REFERENCES reports (id) ON DELETE CASCADE, 
	FOREIGN KEY(report_id) REFERENCES reports (id) ON DELETE CASCADE
);
CREATE TABLE decisions (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	report_id TEXT, 
	decision TEXT NOT NULL
);
INSERT INTO "decisions" VALUES(1,'578ee6134058c616','{"id":0,"action":"reject","summary":"rejected location Norway","made":"2027-01-01T23:40:50Z","note":"A slip of the pen","report":"578ee6134058c616","before":{"fact":{"evidence":[{"start":103,"end":109}],"confidence":1.0,"id":"Norway","type":"location","name":"Norway","role":null,"catalog_id":"NO","title":null},"quotes":["Norway"],"ends":[]},"after":null,"sides":null}');
INSERT INTO "decisions" VALUES(2,NULL,'{"id":0,"action":"merge","summary":"merged Wickfire with Wickfyre","made":"2027-01-01T23:40:50Z","note":null,"report":null,"before":null,"after":null,"sides":[["397ce0a96d773353"],["5efa514c013b0a6e"]]}');
CREATE TABLE edges (
	report_id TEXT NOT NULL, 
	position INTEGER NOT NULL, 
	subject TEXT NOT NULL, 
	subject_node TEXT NOT NULL, 
	relation TEXT NOT NULL, 
	object TEXT NOT NULL, 
	object_node TEXT NOT NULL, 
	assertion TEXT NOT NULL, 
	PRIMARY KEY (report_id, position), 
	FOREIGN KEY(report_id) REFERENCES reports (id) ON DELETE CASCADE
);
INSERT INTO "edges" VALUES('b273095ffe09c0da',0,'c4f6ae4c6141dceb','TG-7781','uses','397ce0a96d773353','Wickfire','{"report":"b273095ffe09c0da","source":"b273095ffe09c0da.txt","evidence":[{"start":0,"end":81,"text":"TG-7781, also known as Velvet Moth, installs Wickfire. It possibly uses Mimikatz."}],"id":"TG-7781:uses:Wickfire"}');
INSERT INTO "edges" VALUES('b273095ffe09c0da',1,'c4f6ae4c6141dceb','TG-7781','uses','74e095941b0c33eb','Mimikatz','{"report":"b273095ffe09c0da","source":"b273095ffe09c0da.txt","evidence":[{"start":0,"end":81,"text":"TG-7781, also known as Velvet Moth, installs Wickfire. It possibly uses Mimikatz."}],"id":"TG-7781:uses:Mimikatz","hedge":"possibly"}');
INSERT INTO "edges" VALUES('47d4037f1fe4e411',0,'874c2ca98b46e52d','Velvet Moth','targets','507a1ea6eded233b','Quillon Freight','{"report":"47d4037f1fe4e411","source":"47d4037f1fe4e411.txt","evidence":[{"start":0,"end":78,"text":"Velvet Moth breached Quillon Freight. Ashen Stoat uses Wickfyre against ports."}],"id":"Velvet Moth:targets:Quillon Freight"}');
INSERT INTO "edges" VALUES('47d4037f1fe4e411',1,'71bf96963adb094d','Ashen Stoat','uses','5efa514c013b0a6e','Wickfyre','{"report":"47d4037f1fe4e411","source":"47d4037f1fe4e411.txt","evidence":[{"start":0,"end":78,"text":"Velvet Moth breached Quillon Freight. Ashen Stoat uses Wickfyre against ports."}],"id":"Ashen Stoat:uses:Wickfyre"}');
INSERT INTO "edges" VALUES('47d4037f1fe4e411',2,'71bf96963adb094d','Ashen Stoat','takes_part_in','T1105','T1105','{"report":"47d4037f1fe4e411","source":"47d4037f1fe4e411.txt","evidence":[{"start":0,"end":78,"text":"Velvet Moth breached Quillon Freight. Ashen Stoat uses Wickfyre against ports."}],"id":"Ashen Stoat:takes_part_in:T1105"}');
INSERT INTO "edges" VALUES('47d4037f1fe4e411',3,'71bf96963adb094d','Ashen Stoat','takes_part_in','T1486','T1486','{"report":"47d4037f1fe4e411","source":"47d4037f1fe4e411.txt","evidence":[{"start":0,"end":78,"text":"Velvet Moth breached Quillon Freight. Ashen Stoat uses Wickfyre against ports."}],"id":"Ashen Stoat:takes_part_in:T1486"}');
INSERT INTO "edges" VALUES('81d730519a53c35b',0,'397ce0a96d773353','e1','uses','4d474b54d6dcbae8','p1','{"report":"81d730519a53c35b","source":"note.txt","evidence":[{"start":0,"end":59,"text":"The Wickfire backdoor beacons to 198.51.100[.]4 over HTTPS."}],"confidence":0.629,"id":"e1:uses:p1","phrase":"100 4 over"}');
INSERT INTO "edges" VALUES('81d730519a53c35b',1,'397ce0a96d773353','e1','takes_part_in','T1071.001','T1071.001','{"report":"81d730519a53c35b","source":"note.txt","evidence":[{"start":0,"end":59,"text":"The Wickfire backdoor beacons to 198.51.100[.]4 over HTTPS."}],"confidence":0.802,"id":"e1:takes_part_in:T1071.001"}');
INSERT INTO "edges" VALUES('578ee6134058c616',0,'874c2ca98b46e52d','Velvet Moth','uses','397ce0a96d773353','Wickfire','{"report":"578ee6134058c616","source":"578ee6134058c616.txt","evidence":[{"start":0,"end":160,"text":"Velvet Moth uses the Wickfire backdoor. Wickfire beacons to lamp-relay.net daily.\n\nVelvet Moth targets Norway. Its operators also ran Rclone from 203.0.113[.]9."}],"id":"Velvet Moth:uses:Wickfire"}');
INSERT INTO "edges" VALUES('578ee6134058c616',1,'397ce0a96d773353','Wickfire','communicates_with','266dadd4a51cafdd','lamp-relay.net','{"report":"578ee6134058c616","source":"578ee6134058c616.txt","evidence":[{"start":0,"end":160,"text":"Velvet Moth uses the Wickfire backdoor. Wickfire beacons to lamp-relay.net daily.\n\nVelvet Moth targets Norway. Its operators also ran Rclone from 203.0.113[.]9."}],"id":"Wickfire:communicates_with:lamp-relay.net"}');
INSERT INTO "edges" VALUES('578ee6134058c616',2,'874c2ca98b46e52d','Velvet Moth','takes_part_in','T1566.001','T1566.001','{"report":"578ee6134058c616","source":"578ee6134058c616.txt","evidence":[{"start":0,"end":160,"text":"Velvet Moth uses the Wickfire backdoor. Wickfire beacons to lamp-relay.net daily.\n\nVelvet Moth targets Norway. Its operators also ran Rclone from 203.0.113[.]9."}],"id":"Velvet Moth:takes_part_in:T1566.001"}');
INSERT INTO "edges" VALUES('578ee6134058c616',3,'874c2ca98b46e52d','Velvet Moth','takes_part_in','T1105','T1105','{"report":"578ee6134058c616","source":"578ee6134058c616.txt","evidence":[{"start":0,"end":160,"text":"Velvet Moth uses the Wickfire backdoor. Wickfire beacons to lamp-relay.net daily.\n\nVelvet Moth targets Norway. Its operators also ran Rclone from 203.0.113[.]9."}],"id":"Velvet Moth:takes_part_in:T1105"}');
CREATE TABLE grades (
	source TEXT NOT NULL, 
	grade TEXT NOT NULL, 
	PRIMARY KEY (source)
);
INSERT INTO "grades" VALUES('acme','B');
CREATE TABLE graphs (
	report_id TEXT NOT NULL, 
	graph TEXT NOT NULL, 
	PRIMARY KEY (report_id), 
	FOREIGN KEY(report_id) REFERENCES reports (id) ON DELETE CASCADE
);
INSERT INTO "graphs" VALUES('578ee6134058c616','{"report":{"source":"578ee6134058c616.txt","text":"Velvet Moth uses the Wickfire backdoor. Wickfire beacons to lamp-relay.net daily.\n\nVelvet Moth targets Norway. Its operators also ran Rclone from 203.0.113[.]9.","id":"578ee6134058c616","title":"Moths at the lamp","publisher":"Acme Labs","published":"2025-01-10","tlp":null,"blocks":[]},"entities":[{"evidence":[{"start":0,"end":11},{"start":83,"end":94}],"confidence":1.0,"id":"Velvet Moth","type":"threat_actor","name":"Velvet Moth","role":null,"catalog_id":null,"title":null},{"evidence":[{"start":21,"end":29},{"start":40,"end":48}],"confidence":1.0,"id":"Wickfire","type":"malware","name":"Wickfire","role":null,"catalog_id":null,"title":null},{"evidence":[{"start":103,"end":109}],"confidence":1.0,"id":"Norway","type":"location","name":"Norway","role":null,"catalog_id":"NO","title":null}],"iocs":[{"evidence":[{"start":60,"end":74}],"confidence":1.0,"id":"lamp-relay.net","type":"domain","value":"lamp-relay.net","title":null}],"techniques":[{"evidence":[{"start":0,"end":160}],"confidence":1.0,"id":"T1105","name":"Ingress Tool Transfer","cited":false},{"evidence":[{"start":0,"end":160}],"confidence":1.0,"id":"T1566.001","name":"Spearphishing Attachment","cited":false}],"attachments":[{"evidence":[{"start":0,"end":160}],"confidence":1.0,"node":"Velvet Moth","technique":"T1566.001","hedge":null},{"evidence":[{"start":0,"end":160}],"confidence":1.0,"node":"Velvet Moth","technique":"T1105","hedge":null}],"relations":[{"evidence":[{"start":0,"end":160}],"confidence":1.0,"subject":"Velvet Moth","relation":"uses","object":"Wickfire","phrase":null,"hedge":null,"time":null},{"evidence":[{"start":0,"end":160}],"confidence":1.0,"subject":"Velvet Moth","relation":"targets","object":"Norway","phrase":null,"hedge":null,"time":null},{"evidence":[{"start":0,"end":160}],"confidence":1.0,"subject":"Wickfire","relation":"communicates_with","object":"lamp-relay.net","phrase":null,"hedge":null,"time":null}],"rejected":[{"rule":"grounded","action":"repair","severity":"low","kind":"technique","reason":"ATT&CK names T1105","before":{"confidence":1.0,"id":"T1105","name":"","cited":false},"after":{"confidence":1.0,"id":"T1105","name":"Ingress Tool Transfer","cited":false}},{"rule":"grounded","action":"repair","severity":"low","kind":"technique","reason":"ATT&CK names T1566.001","before":{"confidence":1.0,"id":"T1566.001","name":"","cited":false},"after":{"confidence":1.0,"id":"T1566.001","name":"Spearphishing Attachment","cited":false}},{"rule":"grounded","action":"repair","severity":"low","kind":"entity","reason":"Norway is Norway (NO) in countries and regions","before":{"confidence":1.0,"id":"Norway","type":"location","name":"Norway"},"after":{"confidence":1.0,"id":"Norway","type":"location","name":"Norway","catalog_id":"NO"}}],"warnings":[]}');
INSERT INTO "graphs" VALUES('b273095ffe09c0da','{"report":{"source":"b273095ffe09c0da.txt","text":"TG-7781, also known as Velvet Moth, installs Wickfire. It possibly uses Mimikatz.","id":"b273095ffe09c0da","title":"TG-7781 returns","publisher":"Borealis","published":"2025-03-02","tlp":null,"blocks":[]},"entities":[{"evidence":[{"start":0,"end":7}],"confidence":1.0,"id":"TG-7781","type":"threat_actor","name":"TG-7781","role":null,"catalog_id":null,"title":null},{"evidence":[{"start":23,"end":34}],"confidence":1.0,"id":"Velvet Moth","type":"threat_actor","name":"Velvet Moth","role":null,"catalog_id":null,"title":null},{"evidence":[{"start":45,"end":53}],"confidence":1.0,"id":"Wickfire","type":"malware","name":"Wickfire","role":null,"catalog_id":null,"title":null},{"evidence":[{"start":72,"end":80}],"confidence":1.0,"id":"Mimikatz","type":"tool","name":"Mimikatz","role":null,"catalog_id":"S0002","title":null}],"iocs":[],"techniques":[],"attachments":[],"relations":[{"evidence":[{"start":0,"end":81}],"confidence":1.0,"subject":"TG-7781","relation":"uses","object":"Wickfire","phrase":null,"hedge":null,"time":null},{"evidence":[{"start":0,"end":81}],"confidence":1.0,"subject":"TG-7781","relation":"uses","object":"Mimikatz","phrase":null,"hedge":"possibly","time":null}],"rejected":[{"rule":"grounded","action":"repair","severity":"low","kind":"entity","reason":"Mimikatz is Mimikatz (S0002) in MITRE ATT&CK","before":{"confidence":1.0,"id":"Mimikatz","type":"tool","name":"Mimikatz"},"after":{"confidence":1.0,"id":"Mimikatz","type":"tool","name":"Mimikatz","catalog_id":"S0002"}}],"warnings":[]}');
INSERT INTO "graphs" VALUES('47d4037f1fe4e411','{"report":{"source":"47d4037f1fe4e411.txt","text":"Velvet Moth breached Quillon Freight. Ashen Stoat uses Wickfyre against ports.","id":"47d4037f1fe4e411","title":"A private notice","publisher":"Cinquefoil","published":"2025-04-20","tlp":"amber","blocks":[]},"entities":[{"evidence":[{"start":0,"end":11}],"confidence":1.0,"id":"Velvet Moth","type":"threat_actor","name":"Velvet Moth","role":null,"catalog_id":null,"title":null},{"evidence":[{"start":38,"end":49}],"confidence":1.0,"id":"Ashen Stoat","type":"threat_actor","name":"Ashen Stoat","role":null,"catalog_id":null,"title":null},{"evidence":[{"start":21,"end":36}],"confidence":1.0,"id":"Quillon Freight","type":"organization","name":"Quillon Freight","role":null,"catalog_id":null,"title":null},{"evidence":[{"start":55,"end":63}],"confidence":1.0,"id":"Wickfyre","type":"malware","name":"Wickfyre","role":null,"catalog_id":null,"title":null}],"iocs":[],"techniques":[{"evidence":[{"start":0,"end":78}],"confidence":1.0,"id":"T1105","name":"Ingress Tool Transfer","cited":false},{"evidence":[{"start":0,"end":78}],"confidence":1.0,"id":"T1486","name":"Data Encrypted for Impact","cited":false}],"attachments":[{"evidence":[{"start":0,"end":78}],"confidence":1.0,"node":"Ashen Stoat","technique":"T1105","hedge":null},{"evidence":[{"start":0,"end":78}],"confidence":1.0,"node":"Ashen Stoat","technique":"T1486","hedge":null}],"relations":[{"evidence":[{"start":0,"end":78}],"confidence":1.0,"subject":"Velvet Moth","relation":"targets","object":"Quillon Freight","phrase":null,"hedge":null,"time":null},{"evidence":[{"start":0,"end":78}],"confidence":1.0,"subject":"Ashen Stoat","relation":"uses","object":"Wickfyre","phrase":null,"hedge":null,"time":null}],"rejected":[{"rule":"grounded","action":"repair","severity":"low","kind":"technique","reason":"ATT&CK names T1105","before":{"confidence":1.0,"id":"T1105","name":"","cited":false},"after":{"confidence":1.0,"id":"T1105","name":"Ingress Tool Transfer","cited":false}},{"rule":"grounded","action":"repair","severity":"low","kind":"technique","reason":"ATT&CK names T1486","before":{"confidence":1.0,"id":"T1486","name":"","cited":false},"after":{"confidence":1.0,"id":"T1486","name":"Data Encrypted for Impact","cited":false}}],"warnings":[]}');
INSERT INTO "graphs" VALUES('81d730519a53c35b','{"report":{"source":"note.txt","text":"The Wickfire backdoor beacons to 198.51.100[.]4 over HTTPS.","id":"81d730519a53c35b","title":null,"publisher":null,"published":null,"tlp":null,"blocks":[]},"entities":[{"evidence":[{"start":4,"end":12}],"confidence":0.817,"id":"e1","type":"malware","name":"Wickfire","role":null,"catalog_id":null,"title":null},{"evidence":[{"start":53,"end":58}],"confidence":1.0,"id":"p1","type":"other","name":"HTTPS","role":null,"catalog_id":null,"title":null}],"iocs":[],"techniques":[{"evidence":[{"start":0,"end":59}],"confidence":0.647,"id":"T1071.001","name":"Web Protocols","cited":false}],"attachments":[{"evidence":[{"start":0,"end":59}],"confidence":0.802,"node":"e1","technique":"T1071.001","hedge":null}],"relations":[{"evidence":[{"start":0,"end":59}],"confidence":0.629,"subject":"e1","relation":"uses","object":"p1","phrase":"100 4 over","hedge":null,"time":null}],"rejected":[{"rule":"benign_indicator","action":"reject","severity":"low","kind":"ioc","reason":"a private or reserved address","before":{"type":"ipv4","value":"198.51.100.4","evidence":[{"start":33,"end":47}]},"after":null},{"rule":"technique_verification","action":"reject","severity":"low","kind":"technique","reason":"judged 0.17, under 0.40","before":{"evidence":[{"start":0,"end":59}],"confidence":0.172,"id":"T1572","name":"Protocol Tunneling","cited":false},"after":null}],"warnings":[]}');
CREATE TABLE links (
	a TEXT NOT NULL, 
	b TEXT NOT NULL, 
	signal TEXT NOT NULL, 
	score FLOAT NOT NULL, 
	reason TEXT NOT NULL, 
	verdict TEXT NOT NULL, 
	status TEXT NOT NULL, 
	objection TEXT, 
	PRIMARY KEY (a, b, signal), 
	FOREIGN KEY(a) REFERENCES names (id) ON DELETE CASCADE, 
	FOREIGN KEY(b) REFERENCES names (id) ON DELETE CASCADE
);
INSERT INTO "links" VALUES('874c2ca98b46e52d','c4f6ae4c6141dceb','stated',0.95,'a report says that they are the same','same','merged',NULL);
INSERT INTO "links" VALUES('397ce0a96d773353','5efa514c013b0a6e','character',0.874,'spelt alike','doubtful','doubtful',NULL);
INSERT INTO "links" VALUES('397ce0a96d773353','5efa514c013b0a6e','analyst',1.0,'merged by an analyst','same','merged',NULL);
CREATE TABLE mentions (
	report_id TEXT NOT NULL, 
	node_id TEXT NOT NULL, 
	name_id TEXT NOT NULL, 
	type TEXT NOT NULL, 
	name TEXT NOT NULL, 
	mergeable BOOLEAN NOT NULL, 
	member TEXT NOT NULL, 
	PRIMARY KEY (report_id, node_id), 
	FOREIGN KEY(report_id) REFERENCES reports (id) ON DELETE CASCADE
);
INSERT INTO "mentions" VALUES('b273095ffe09c0da','TG-7781','c4f6ae4c6141dceb','threat_actor','TG-7781',1,'{"report":"b273095ffe09c0da","source":"b273095ffe09c0da.txt","evidence":[{"start":0,"end":54,"text":"TG-7781, also known as Velvet Moth, installs Wickfire."}],"id":"TG-7781","name":"TG-7781"}');
INSERT INTO "mentions" VALUES('b273095ffe09c0da','Velvet Moth','874c2ca98b46e52d','threat_actor','Velvet Moth',1,'{"report":"b273095ffe09c0da","source":"b273095ffe09c0da.txt","evidence":[{"start":0,"end":54,"text":"TG-7781, also known as Velvet Moth, installs Wickfire."}],"id":"Velvet Moth","name":"Velvet Moth"}');
INSERT INTO "mentions" VALUES('b273095ffe09c0da','Wickfire','397ce0a96d773353','malware','Wickfire',1,'{"report":"b273095ffe09c0da","source":"b273095ffe09c0da.txt","evidence":[{"start":0,"end":54,"text":"TG-7781, also known as Velvet Moth, installs Wickfire."}],"id":"Wickfire","name":"Wickfire"}');
INSERT INTO "mentions" VALUES('b273095ffe09c0da','Mimikatz','74e095941b0c33eb','tool','Mimikatz',1,'{"report":"b273095ffe09c0da","source":"b273095ffe09c0da.txt","evidence":[{"start":55,"end":81,"text":"It possibly uses Mimikatz."}],"id":"Mimikatz","name":"Mimikatz","catalog_id":"S0002"}');
INSERT INTO "mentions" VALUES('47d4037f1fe4e411','Velvet Moth','874c2ca98b46e52d','threat_actor','Velvet Moth',1,'{"report":"47d4037f1fe4e411","source":"47d4037f1fe4e411.txt","evidence":[{"start":0,"end":37,"text":"Velvet Moth breached Quillon Freight."}],"id":"Velvet Moth","name":"Velvet Moth"}');
INSERT INTO "mentions" VALUES('47d4037f1fe4e411','Ashen Stoat','71bf96963adb094d','threat_actor','Ashen Stoat',1,'{"report":"47d4037f1fe4e411","source":"47d4037f1fe4e411.txt","evidence":[{"start":38,"end":78,"text":"Ashen Stoat uses Wickfyre against ports."}],"id":"Ashen Stoat","name":"Ashen Stoat"}');
INSERT INTO "mentions" VALUES('47d4037f1fe4e411','Quillon Freight','507a1ea6eded233b','organization','Quillon Freight',1,'{"report":"47d4037f1fe4e411","source":"47d4037f1fe4e411.txt","evidence":[{"start":0,"end":37,"text":"Velvet Moth breached Quillon Freight."}],"id":"Quillon Freight","name":"Quillon Freight"}');
INSERT INTO "mentions" VALUES('47d4037f1fe4e411','Wickfyre','5efa514c013b0a6e','malware','Wickfyre',1,'{"report":"47d4037f1fe4e411","source":"47d4037f1fe4e411.txt","evidence":[{"start":38,"end":78,"text":"Ashen Stoat uses Wickfyre against ports."}],"id":"Wickfyre","name":"Wickfyre"}');
INSERT INTO "mentions" VALUES('47d4037f1fe4e411','T1105','T1105','technique','Ingress Tool Transfer',0,'{"report":"47d4037f1fe4e411","source":"47d4037f1fe4e411.txt","evidence":[{"start":0,"end":78,"text":"Velvet Moth breached Quillon Freight. Ashen Stoat uses Wickfyre against ports."}],"id":"T1105","name":"Ingress Tool Transfer"}');
INSERT INTO "mentions" VALUES('47d4037f1fe4e411','T1486','T1486','technique','Data Encrypted for Impact',0,'{"report":"47d4037f1fe4e411","source":"47d4037f1fe4e411.txt","evidence":[{"start":0,"end":78,"text":"Velvet Moth breached Quillon Freight. Ashen Stoat uses Wickfyre against ports."}],"id":"T1486","name":"Data Encrypted for Impact"}');
INSERT INTO "mentions" VALUES('81d730519a53c35b','e1','397ce0a96d773353','malware','Wickfire',1,'{"report":"81d730519a53c35b","source":"note.txt","evidence":[{"start":0,"end":59,"text":"The Wickfire backdoor beacons to 198.51.100[.]4 over HTTPS."}],"confidence":0.817,"id":"e1","name":"Wickfire"}');
INSERT INTO "mentions" VALUES('81d730519a53c35b','p1','4d474b54d6dcbae8','other','HTTPS',0,'{"report":"81d730519a53c35b","source":"note.txt","evidence":[{"start":0,"end":59,"text":"The Wickfire backdoor beacons to 198.51.100[.]4 over HTTPS."}],"id":"p1","name":"HTTPS"}');
INSERT INTO "mentions" VALUES('81d730519a53c35b','T1071.001','T1071.001','technique','Web Protocols',0,'{"report":"81d730519a53c35b","source":"note.txt","evidence":[{"start":0,"end":59,"text":"The Wickfire backdoor beacons to 198.51.100[.]4 over HTTPS."}],"confidence":0.647,"id":"T1071.001","name":"Web Protocols"}');
INSERT INTO "mentions" VALUES('578ee6134058c616','Velvet Moth','874c2ca98b46e52d','threat_actor','Velvet Moth',1,'{"report":"578ee6134058c616","source":"578ee6134058c616.txt","evidence":[{"start":0,"end":39,"text":"Velvet Moth uses the Wickfire backdoor."},{"start":83,"end":110,"text":"Velvet Moth targets Norway."}],"id":"Velvet Moth","name":"Velvet Moth"}');
INSERT INTO "mentions" VALUES('578ee6134058c616','Wickfire','397ce0a96d773353','malware','Wickfire',1,'{"report":"578ee6134058c616","source":"578ee6134058c616.txt","evidence":[{"start":0,"end":39,"text":"Velvet Moth uses the Wickfire backdoor."},{"start":40,"end":81,"text":"Wickfire beacons to lamp-relay.net daily."}],"id":"Wickfire","name":"Wickfire"}');
INSERT INTO "mentions" VALUES('578ee6134058c616','lamp-relay.net','266dadd4a51cafdd','domain','lamp-relay.net',0,'{"report":"578ee6134058c616","source":"578ee6134058c616.txt","evidence":[{"start":40,"end":81,"text":"Wickfire beacons to lamp-relay.net daily."}],"id":"lamp-relay.net","name":"lamp-relay.net"}');
INSERT INTO "mentions" VALUES('578ee6134058c616','T1105','T1105','technique','Ingress Tool Transfer',0,'{"report":"578ee6134058c616","source":"578ee6134058c616.txt","evidence":[{"start":0,"end":160,"text":"Velvet Moth uses the Wickfire backdoor. Wickfire beacons to lamp-relay.net daily.\n\nVelvet Moth targets Norway. Its operators also ran Rclone from 203.0.113[.]9."}],"id":"T1105","name":"Ingress Tool Transfer"}');
INSERT INTO "mentions" VALUES('578ee6134058c616','T1566.001','T1566.001','technique','Spearphishing Attachment',0,'{"report":"578ee6134058c616","source":"578ee6134058c616.txt","evidence":[{"start":0,"end":160,"text":"Velvet Moth uses the Wickfire backdoor. Wickfire beacons to lamp-relay.net daily.\n\nVelvet Moth targets Norway. Its operators also ran Rclone from 203.0.113[.]9."}],"id":"T1566.001","name":"Spearphishing Attachment"}');
CREATE TABLE name_keys (
	"key" TEXT NOT NULL, 
	name_id TEXT NOT NULL, 
	PRIMARY KEY ("key", name_id), 
	FOREIGN KEY(name_id) REFERENCES names (id) ON DELETE CASCADE
)
 WITHOUT ROWID

;
INSERT INTO "name_keys" VALUES('<malware [''wickfir'']','397ce0a96d773353');
INSERT INTO "name_keys" VALUES('=wickfire','397ce0a96d773353');
INSERT INTO "name_keys" VALUES('malware words [''wickfir'']','397ce0a96d773353');
INSERT INTO "name_keys" VALUES('malware ~ickfire','397ce0a96d773353');
INSERT INTO "name_keys" VALUES('malware ~wckfire','397ce0a96d773353');
INSERT INTO "name_keys" VALUES('malware ~wicfire','397ce0a96d773353');
INSERT INTO "name_keys" VALUES('malware ~wickfie','397ce0a96d773353');
INSERT INTO "name_keys" VALUES('malware ~wickfir','397ce0a96d773353');
INSERT INTO "name_keys" VALUES('malware ~wickfire','397ce0a96d773353');
INSERT INTO "name_keys" VALUES('malware ~wickfre','397ce0a96d773353');
INSERT INTO "name_keys" VALUES('malware ~wickire','397ce0a96d773353');
INSERT INTO "name_keys" VALUES('malware ~wikfire','397ce0a96d773353');
INSERT INTO "name_keys" VALUES('<organization [''freight'', ''quillon'']','507a1ea6eded233b');
INSERT INTO "name_keys" VALUES('=quillonfreight','507a1ea6eded233b');
INSERT INTO "name_keys" VALUES('>organization [''freight'']','507a1ea6eded233b');
INSERT INTO "name_keys" VALUES('>organization [''quillon'']','507a1ea6eded233b');
INSERT INTO "name_keys" VALUES('>organization qf','507a1ea6eded233b');
INSERT INTO "name_keys" VALUES('organization words [''freight'', ''quillon'']','507a1ea6eded233b');
INSERT INTO "name_keys" VALUES('organization ~qillonfreight','507a1ea6eded233b');
INSERT INTO "name_keys" VALUES('organization ~quillnfreight','507a1ea6eded233b');
INSERT INTO "name_keys" VALUES('organization ~quillofreight','507a1ea6eded233b');
INSERT INTO "name_keys" VALUES('organization ~quillonfeight','507a1ea6eded233b');
INSERT INTO "name_keys" VALUES('organization ~quillonfreght','507a1ea6eded233b');
INSERT INTO "name_keys" VALUES('organization ~quillonfreigh','507a1ea6eded233b');
INSERT INTO "name_keys" VALUES('organization ~quillonfreight','507a1ea6eded233b');
INSERT INTO "name_keys" VALUES('organization ~quillonfreigt','507a1ea6eded233b');
INSERT INTO "name_keys" VALUES('organization ~quillonfreiht','507a1ea6eded233b');
INSERT INTO "name_keys" VALUES('organization ~quillonfright','507a1ea6eded233b');
INSERT INTO "name_keys" VALUES('organization ~quillonreight','507a1ea6eded233b');
INSERT INTO "name_keys" VALUES('organization ~quilonfreight','507a1ea6eded233b');
INSERT INTO "name_keys" VALUES('organization ~qullonfreight','507a1ea6eded233b');
INSERT INTO "name_keys" VALUES('organization ~uillonfreight','507a1ea6eded233b');
INSERT INTO "name_keys" VALUES('<malware [''wickfyr'']','5efa514c013b0a6e');
INSERT INTO "name_keys" VALUES('=wickfyre','5efa514c013b0a6e');
INSERT INTO "name_keys" VALUES('malware words [''wickfyr'']','5efa514c013b0a6e');
INSERT INTO "name_keys" VALUES('malware ~ickfyre','5efa514c013b0a6e');
INSERT INTO "name_keys" VALUES('malware ~wckfyre','5efa514c013b0a6e');
INSERT INTO "name_keys" VALUES('malware ~wicfyre','5efa514c013b0a6e');
INSERT INTO "name_keys" VALUES('malware ~wickfre','5efa514c013b0a6e');
INSERT INTO "name_keys" VALUES('malware ~wickfye','5efa514c013b0a6e');
INSERT INTO "name_keys" VALUES('malware ~wickfyr','5efa514c013b0a6e');
INSERT INTO "name_keys" VALUES('malware ~wickfyre','5efa514c013b0a6e');
INSERT INTO "name_keys" VALUES('malware ~wickyre','5efa514c013b0a6e');
INSERT INTO "name_keys" VALUES('malware ~wikfyre','5efa514c013b0a6e');
INSERT INTO "name_keys" VALUES('<threat_actor [''ashen'', ''stoat'']','71bf96963adb094d');
INSERT INTO "name_keys" VALUES('=ashenstoat','71bf96963adb094d');
INSERT INTO "name_keys" VALUES('>threat_actor [''ashen'']','71bf96963adb094d');
INSERT INTO "name_keys" VALUES('>threat_actor [''stoat'']','71bf96963adb094d');
INSERT INTO "name_keys" VALUES('>threat_actor as','71bf96963adb094d');
INSERT INTO "name_keys" VALUES('threat_actor words [''ashen'', ''stoat'']','71bf96963adb094d');
INSERT INTO "name_keys" VALUES('threat_actor ~ahenstoat','71bf96963adb094d');
INSERT INTO "name_keys" VALUES('threat_actor ~asenstoat','71bf96963adb094d');
INSERT INTO "name_keys" VALUES('threat_actor ~ashensoat','71bf96963adb094d');
INSERT INTO "name_keys" VALUES('threat_actor ~ashenstat','71bf96963adb094d');
INSERT INTO "name_keys" VALUES('threat_actor ~ashenstoa','71bf96963adb094d');
INSERT INTO "name_keys" VALUES('threat_actor ~ashenstoat','71bf96963adb094d');
INSERT INTO "name_keys" VALUES('threat_actor ~ashenstot','71bf96963adb094d');
INSERT INTO "name_keys" VALUES('threat_actor ~ashentoat','71bf96963adb094d');
INSERT INTO "name_keys" VALUES('threat_actor ~ashestoat','71bf96963adb094d');
INSERT INTO "name_keys" VALUES('threat_actor ~ashnstoat','71bf96963adb094d');
INSERT INTO "name_keys" VALUES('threat_actor ~shenstoat','71bf96963adb094d');
INSERT INTO "name_keys" VALUES('<tool [''mimikatz'']','74e095941b0c33eb');
INSERT INTO "name_keys" VALUES('=mimikatz','74e095941b0c33eb');
INSERT INTO "name_keys" VALUES('tool is mimikatz','74e095941b0c33eb');
INSERT INTO "name_keys" VALUES('tool words [''mimikatz'']','74e095941b0c33eb');
INSERT INTO "name_keys" VALUES('tool ~imikatz','74e095941b0c33eb');
INSERT INTO "name_keys" VALUES('tool ~miikatz','74e095941b0c33eb');
INSERT INTO "name_keys" VALUES('tool ~mimiatz','74e095941b0c33eb');
INSERT INTO "name_keys" VALUES('tool ~mimikat','74e095941b0c33eb');
INSERT INTO "name_keys" VALUES('tool ~mimikatz','74e095941b0c33eb');
INSERT INTO "name_keys" VALUES('tool ~mimikaz','74e095941b0c33eb');
INSERT INTO "name_keys" VALUES('tool ~mimiktz','74e095941b0c33eb');
INSERT INTO "name_keys" VALUES('tool ~mimkatz','74e095941b0c33eb');
INSERT INTO "name_keys" VALUES('tool ~mmikatz','74e095941b0c33eb');
INSERT INTO "name_keys" VALUES('<threat_actor [''moth'', ''velvet'']','874c2ca98b46e52d');
INSERT INTO "name_keys" VALUES('=velvetmoth','874c2ca98b46e52d');
INSERT INTO "name_keys" VALUES('>threat_actor [''moth'']','874c2ca98b46e52d');
INSERT INTO "name_keys" VALUES('>threat_actor [''velvet'']','874c2ca98b46e52d');
INSERT INTO "name_keys" VALUES('>threat_actor vm','874c2ca98b46e52d');
INSERT INTO "name_keys" VALUES('threat_actor words [''moth'', ''velvet'']','874c2ca98b46e52d');
INSERT INTO "name_keys" VALUES('threat_actor ~elvetmoth','874c2ca98b46e52d');
INSERT INTO "name_keys" VALUES('threat_actor ~veletmoth','874c2ca98b46e52d');
INSERT INTO "name_keys" VALUES('threat_actor ~velvemoth','874c2ca98b46e52d');
INSERT INTO "name_keys" VALUES('threat_actor ~velvetmoh','874c2ca98b46e52d');
INSERT INTO "name_keys" VALUES('threat_actor ~velvetmot','874c2ca98b46e52d');
INSERT INTO "name_keys" VALUES('threat_actor ~velvetmoth','874c2ca98b46e52d');
INSERT INTO "name_keys" VALUES('threat_actor ~velvetmth','874c2ca98b46e52d');
INSERT INTO "name_keys" VALUES('threat_actor ~velvetoth','874c2ca98b46e52d');
INSERT INTO "name_keys" VALUES('threat_actor ~velvtmoth','874c2ca98b46e52d');
INSERT INTO "name_keys" VALUES('threat_actor ~vevetmoth','874c2ca98b46e52d');
INSERT INTO "name_keys" VALUES('threat_actor ~vlvetmoth','874c2ca98b46e52d');
INSERT INTO "name_keys" VALUES('<threat_actor [''7781'', ''tg'']','c4f6ae4c6141dceb');
INSERT INTO "name_keys" VALUES('=tg7781','c4f6ae4c6141dceb');
INSERT INTO "name_keys" VALUES('>threat_actor [''7781'']','c4f6ae4c6141dceb');
INSERT INTO "name_keys" VALUES('>threat_actor [''tg'']','c4f6ae4c6141dceb');
INSERT INTO "name_keys" VALUES('>threat_actor t7','c4f6ae4c6141dceb');
INSERT INTO "name_keys" VALUES('>threat_actor tg7','c4f6ae4c6141dceb');
INSERT INTO "name_keys" VALUES('threat_actor words [''7781'', ''tg'']','c4f6ae4c6141dceb');
INSERT INTO "name_keys" VALUES('threat_actor ~tg7781','c4f6ae4c6141dceb');
CREATE TABLE names (
	id TEXT NOT NULL, 
	type TEXT NOT NULL, 
	name TEXT NOT NULL, 
	rank INTEGER NOT NULL, 
	cluster TEXT NOT NULL, 
	sample TEXT NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "names" VALUES('874c2ca98b46e52d','threat_actor','Velvet Moth',1,'874c2ca98b46e52d','{"names":["Velvet Moth"],"reports":["47d4037f1fe4e411","578ee6134058c616","b273095ffe09c0da"],"quotes":["Velvet Moth breached Quillon Freight.","Velvet Moth uses the Wickfire backdoor.","TG-7781, also known as Velvet Moth, installs Wickfire."],"techniques":["T1105","T1566"],"tlp":"amber"}');
INSERT INTO "names" VALUES('397ce0a96d773353','malware','Wickfire',1,'397ce0a96d773353','{"names":["Wickfire"],"reports":["578ee6134058c616","81d730519a53c35b","b273095ffe09c0da"],"quotes":["Velvet Moth uses the Wickfire backdoor.","The Wickfire backdoor beacons to 198.51.100[.]4 over HTTPS.","TG-7781, also known as Velvet Moth, installs Wickfire."],"techniques":["T1071"],"tlp":null}');
INSERT INTO "names" VALUES('74e095941b0c33eb','tool','Mimikatz',0,'74e095941b0c33eb','{"names":["Mimikatz"],"reports":["b273095ffe09c0da"],"quotes":["It possibly uses Mimikatz."],"techniques":[],"tlp":null}');
INSERT INTO "names" VALUES('c4f6ae4c6141dceb','threat_actor','TG-7781',1,'874c2ca98b46e52d','{"names":["TG-7781"],"reports":["b273095ffe09c0da"],"quotes":["TG-7781, also known as Velvet Moth, installs Wickfire."],"techniques":[],"tlp":null}');
INSERT INTO "names" VALUES('71bf96963adb094d','threat_actor','Ashen Stoat',1,'71bf96963adb094d','{"names":["Ashen Stoat"],"reports":["47d4037f1fe4e411"],"quotes":["Ashen Stoat uses Wickfyre against ports."],"techniques":["T1105","T1486"],"tlp":"amber"}');
INSERT INTO "names" VALUES('507a1ea6eded233b','organization','Quillon Freight',1,'507a1ea6eded233b','{"names":["Quillon Freight"],"reports":["47d4037f1fe4e411"],"quotes":["Velvet Moth breached Quillon Freight."],"techniques":[],"tlp":"amber"}');
INSERT INTO "names" VALUES('5efa514c013b0a6e','malware','Wickfyre',1,'397ce0a96d773353','{"names":["Wickfyre"],"reports":["47d4037f1fe4e411"],"quotes":["Ashen Stoat uses Wickfyre against ports."],"techniques":[],"tlp":"amber"}');
CREATE TABLE passages (
	report_id TEXT NOT NULL, 
	start INTEGER NOT NULL, 
	page INTEGER, 
	text TEXT NOT NULL, 
	PRIMARY KEY (report_id, start), 
	FOREIGN KEY(report_id) REFERENCES reports (id) ON DELETE CASCADE
);
INSERT INTO "passages" VALUES('578ee6134058c616',0,NULL,'Velvet Moth uses the Wickfire backdoor. Wickfire beacons to lamp-relay.net daily.');
INSERT INTO "passages" VALUES('578ee6134058c616',83,NULL,'Velvet Moth targets Norway. Its operators also ran Rclone from 203.0.113[.]9.');
INSERT INTO "passages" VALUES('b273095ffe09c0da',0,NULL,'TG-7781, also known as Velvet Moth, installs Wickfire. It possibly uses Mimikatz.');
INSERT INTO "passages" VALUES('47d4037f1fe4e411',0,NULL,'Velvet Moth breached Quillon Freight. Ashen Stoat uses Wickfyre against ports.');
INSERT INTO "passages" VALUES('81d730519a53c35b',0,NULL,'The Wickfire backdoor beacons to 198.51.100[.]4 over HTTPS.');
CREATE TABLE postings (
	term TEXT NOT NULL, 
	report_id TEXT NOT NULL, 
	starts TEXT NOT NULL, 
	PRIMARY KEY (term, report_id), 
	FOREIGN KEY(report_id) REFERENCES reports (id) ON DELETE CASCADE
)
 WITHOUT ROWID

;
INSERT INTO "postings" VALUES('0','578ee6134058c616','83');
INSERT INTO "postings" VALUES('100','81d730519a53c35b','0');
INSERT INTO "postings" VALUES('113','578ee6134058c616','83');
INSERT INTO "postings" VALUES('198','81d730519a53c35b','0');
INSERT INTO "postings" VALUES('203','578ee6134058c616','83');
INSERT INTO "postings" VALUES('4','81d730519a53c35b','0');
INSERT INTO "postings" VALUES('51','81d730519a53c35b','0');
INSERT INTO "postings" VALUES('7781','b273095ffe09c0da','0');
INSERT INTO "postings" VALUES('9','578ee6134058c616','83');
INSERT INTO "postings" VALUES('against','47d4037f1fe4e411','0');
INSERT INTO "postings" VALUES('also','578ee6134058c616','83');
INSERT INTO "postings" VALUES('also','b273095ffe09c0da','0');
INSERT INTO "postings" VALUES('ashen','47d4037f1fe4e411','0');
INSERT INTO "postings" VALUES('backdoor','578ee6134058c616','0');
INSERT INTO "postings" VALUES('backdoor','81d730519a53c35b','0');
INSERT INTO "postings" VALUES('beacon','578ee6134058c616','0');
INSERT INTO "postings" VALUES('beacon','81d730519a53c35b','0');
INSERT INTO "postings" VALUES('breach','47d4037f1fe4e411','0');
INSERT INTO "postings" VALUES('daili','578ee6134058c616','0');
INSERT INTO "postings" VALUES('freight','47d4037f1fe4e411','0');
INSERT INTO "postings" VALUES('https','81d730519a53c35b','0');
INSERT INTO "postings" VALUES('instal','b273095ffe09c0da','0');
INSERT INTO "postings" VALUES('it','578ee6134058c616','83');
INSERT INTO "postings" VALUES('known','b273095ffe09c0da','0');
INSERT INTO "postings" VALUES('lamp','578ee6134058c616','0');
INSERT INTO "postings" VALUES('mimikatz','b273095ffe09c0da','0');
INSERT INTO "postings" VALUES('moth','47d4037f1fe4e411','0');
INSERT INTO "postings" VALUES('moth','578ee6134058c616','0 83');
INSERT INTO "postings" VALUES('moth','b273095ffe09c0da','0');
INSERT INTO "postings" VALUES('net','578ee6134058c616','0');
INSERT INTO "postings" VALUES('norway','578ee6134058c616','83');
INSERT INTO "postings" VALUES('oper','578ee6134058c616','83');
INSERT INTO "postings" VALUES('over','81d730519a53c35b','0');
INSERT INTO "postings" VALUES('port','47d4037f1fe4e411','0');
INSERT INTO "postings" VALUES('possibl','b273095ffe09c0da','0');
INSERT INTO "postings" VALUES('quillon','47d4037f1fe4e411','0');
INSERT INTO "postings" VALUES('ran','578ee6134058c616','83');
INSERT INTO "postings" VALUES('rclone','578ee6134058c616','83');
INSERT INTO "postings" VALUES('relay','578ee6134058c616','0');
INSERT INTO "postings" VALUES('stoat','47d4037f1fe4e411','0');
INSERT INTO "postings" VALUES('target','578ee6134058c616','83');
INSERT INTO "postings" VALUES('tg','b273095ffe09c0da','0');
INSERT INTO "postings" VALUES('use','47d4037f1fe4e411','0');
INSERT INTO "postings" VALUES('use','578ee6134058c616','0');
INSERT INTO "postings" VALUES('use','b273095ffe09c0da','0');
INSERT INTO "postings" VALUES('velvet','47d4037f1fe4e411','0');
INSERT INTO "postings" VALUES('velvet','578ee6134058c616','0 83');
INSERT INTO "postings" VALUES('velvet','b273095ffe09c0da','0');
INSERT INTO "postings" VALUES('wickfir','578ee6134058c616','0 0');
INSERT INTO "postings" VALUES('wickfir','81d730519a53c35b','0');
INSERT INTO "postings" VALUES('wickfir','b273095ffe09c0da','0');
INSERT INTO "postings" VALUES('wickfyr','47d4037f1fe4e411','0');
CREATE TABLE reports (
	id TEXT NOT NULL, 
	source TEXT NOT NULL, 
	title TEXT, 
	publisher TEXT, 
	published DATE, 
	tlp TEXT, 
	origin TEXT, 
	pinned TEXT NOT NULL, 
	imported BOOLEAN NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "reports" VALUES('578ee6134058c616','578ee6134058c616.txt','Moths at the lamp','Acme Labs','2025-01-10',NULL,'acme','',1);
INSERT INTO "reports" VALUES('b273095ffe09c0da','b273095ffe09c0da.txt','TG-7781 returns','Borealis','2025-03-02',NULL,'borealis','',1);
INSERT INTO "reports" VALUES('47d4037f1fe4e411','47d4037f1fe4e411.txt','A private notice','Cinquefoil','2025-04-20','amber','cinquefoil','',1);
INSERT INTO "reports" VALUES('81d730519a53c35b','note.txt',NULL,NULL,NULL,NULL,NULL,'',0);
CREATE TABLE sketches (
	report_id TEXT NOT NULL, 
	sketch BLOB NOT NULL, 
	PRIMARY KEY (report_id), 
	FOREIGN KEY(report_id) REFERENCES reports (id) ON DELETE CASCADE
);
INSERT INTO "sketches" VALUES('578ee6134058c616',X'2C5301EEE19531A851C60E9D0EAC5F5134F1856F35D12DD791B8A4BDBFF5D565B0EBE0B1C2BECFDB2589DF55F8695356AE87FB58C4E9CE9C80AD062E4F616B5863FEF208EE42A875F83E934EB63DD026288CC8F2683B03C4569DDF57BE3C5EA452A75615A6F66E6EB0A635A66DB3CFFC149B9ADD7DBAE0C126C9DE08F4E937622F3687ADF85F3F93E3F73F1FA87614150424F41606B2423ABB03A8A95ECC133065BAD8F2367F1DFD15409E7FE1D7EA708906ADCA45B221F2AF03D93FF95C0D502B4DA09E937DAB29B63743276CCE363D090237FFC6FC88088846DA7FDEA6B0C1FBDE90EAADC0A753399D2AFD079D5BADEF02A2EE0D3DDA510701C7B9B5D32A84CFEA70A2E3307885E792F7F9F9219FC381323126573F5416B87DAE8E30EFCFEA0117C072F250F8385B6CCECC3EE5E573F7198DD5D61AA6C0EA2232982BB245EF51D1F9FE3B95C9E4472CADC51F35DB414E5786F2AF8105014DE7242C0D216311BAD0F55A9CE5A0225818C9D0E1F267B0B429C17251149D1F9E899EA88CF156A038095DDED4693E344B14113A8925B0F7099E975EAA95FF1899890C8E4B9FE27B3879E512ECB011DD9A26F4A797172851D7A3CD67C6FC5A9F30C7695F77907DEE17F633D0A8C4B1AC4234ACD535B5B29B8C8158CFFD483F54E382FF294FE4A42E2B84AFF8F6A2220751CC6A9EF3EAC6A56815D0A1B55955DD30EEDED45BCF021615C86FCEE13BD8B4E4F4EBCA6E5BC622B1DBA7508B2853BA6481B2746C0DE2BC60F8086B9C308B31A00BC5E248BC3E53D5FAE66D2FDA3E29C2ED5A93A783FB0619B7D411BD1A213EC77989C7D183D23A3F02E331ED8513796835195E73E57033830AFC01EA8FA06346D832DC8B19DBFFF701961F4E687DC20180CFE36DC919D7');
INSERT INTO "sketches" VALUES('b273095ffe09c0da',X'CA9253AED078DA42693A45D20D392B966DE0FA54CB7CF6F3A538ABD0935E151F6DB35625ABA918335B258CDD79EE022B36AFCD760E7BE8E5F6A7E6FB4702F9BCCC3409D260ACC69EA04FC19741A7810C617981806CD9969D53B609C1176189AA4E347F23D0E8AFF70BE78521F28EF6E42FC40523AE5BEB3F71077C1A7673F31678BA7EEF667FC1053D01E9687029B4CF10FFD09931EBC8D89B1E7EB08CF4D40237B9FBEA83490F24BEB0DAB3ADE3451C2A4AC290E675E3FB33276A81F0B0F5E8320835330CC51ECC612C21524977833C55CC2D43B5AAAF1E8F5942618739C74F99DEE32E5F86CD0C8E2A3DD80C8A3082B4AAC03B1CB54737712305CAF185021D84760A06B19DDC92F66862BD57E38BF020A46F1D5ED72796E75519A16A026892723A6A81CBE656C82208E3D5F12219552615FD0C1BC76668B3846A06827DB120622DF584A86C4B1DC6C6F5A7158A524D04D7B26FF0EE47CF7B86F24AC86F4441099ABCB497F9D125E40466C3442D86A02A7372565FB6F0D679CA2F9423783719D5D5ED1C8C378B3F3F90E1D43F890E93124D3E06618C1C0479E3C1109707E554045965E54E34F05D04722258D6BA7582F16AE94243C47BB7990F312195DD487172E7EB65E83EC456CEE6D0BD9F98614BA9118FDF8937FB2B19EA3FDB7EA6557F01DAC514A1D39C23A6B2044D5AC1C1927466FBE38C4F6C283650950211608FC0A4A3FB592C53E541ECB8C58C486C61454F17C09DB31A730019D337B97B00BF3EDC0D6EEE62B21EB9F01B54CD446DD38E4751BE055A14FF387F53AFCE578B0DB4F13EBFC9892DF378EA4008EC2F9F92A35D502A201CAF9F26E6E7668284084E34AAA88DA4761AE24348000C722AA19BDE1A608B1D00CBDD0E5F842070DEF7598F');
INSERT INTO "sketches" VALUES('47d4037f1fe4e411',X'7FBA1692112F8AB9ECB7FF822CC851B59812ABED641AFC31B25C171490E0BB297A2528B7CECD60578F5FB3046D7AADF0BCBE7CF11394B39536C003F16EB80EA663A5C4D2FA1F951980FE1BB266F24DA7F9B79B62ED3E61DEBA1F8703D69332D7B3CA9EA5F3AF989CAB491B7712CD7F78048BD40D0497F5740E10B19DF88B57E9BC5552DC4EA558BD96E46D0FBF44EAD87AB76DE3D5C1C2514A201E57AF764CF42D0EAB0A4A41688DCB7A57543F99461E80BA6AFA673D6F21A9F4A2F489792221A400C4E777C5C7587D52DFBEA086EBFE0706605BB792B97535B8DB41B504D824663508E71AC411963CF3D18B192049FE9AB885A8167EAF64963110775B6EDC6DF66DCA770734C6911DD653CDEAF1864A094F2B33ADCFD9A63DDCED78180FACEC10C88A92624BF90B26D2624647497F9643778D19E6C0A9D219B17B4E6A8E25C92502E00283CD46C4A75F048CE49B829D7CEFB40C8D8F9209449278EC08A7FDBAE89FC078B63280E45A3A717111AB4373ACF5AF13305A711EBF54D313D0DE36F2BAE87064DDD613B36225DA4779DEECA9144E5810F52841DC00A73C044FC6C9915C5F0C01E88DC21142B728D0541B1A5F91BAFCB5DC984DA7D9D203D7B549B9834DC68E4DB7F414804853972844E011E0A35E4E6FDD45D01F125D19B929E229C7C6AC1385620B0BBD5A55B80858A51BE12F3843E0A91AD3328630AB1890C7CCCD87E32368348228E8DCD6456BB6AA0C8B428E045EDDDBF0B7DFDB43EFE9A76A1F73BD97132E38AF1A9C31FFD596B32476AC5F0F83E2CC3144B0D5CF9D33F039496692EE411BECC9969CEDE3779DBDE07F26051C05E84CF4CB6106861EEF0CBBDD2A993FB9985B8EC717D4D51D046A937AD61A26BDB40FDC9452EDAC407F680C2C');
INSERT INTO "sketches" VALUES('81d730519a53c35b',X'94D9FBE5ECF7779CF1E0A98337ED8FE72523D9066672A74EA86CA3F485B67F16D7AC51D9A453C3BC870392FA11F1749D137F851F1FCF45DE1DDF68818C8F958BD3B31309F096BE344C780702799654CF626E5D2D5730F798B26E2910CBBA00B6FAEBD9D01E78953B737F4D5FDC29D8D728F3C5C0D1209C474E5E6946093298D48C32FD7737B1CD2123BCA83572D2068FE8BF4D0BA5B3E84AC44DEEDD0BF756D30B536E9D813A90254A1A8647DE500D7EFC6F56E200D52AA2F0C16BAE3BE52906C3F0247930B5F6BC2EB245FC0523C3741D5F114A88E4D1F51640F60A17D6B033AEF31D204A5FEF68847AB7BDE6D45D6AB7BF4FCE2E88830FAEE7F94F2B8056FE409158B18E81C823F6C8F9A741F4B2066D7A407D83876FBAA7BC8E3ABB288574EBC2895852E92B9C6FEA56F7E57F2D939252588E7A19D3706C63890BF5AB86C947B1621D6BA99351CADF493DB4CB068D0103FF6298F324EABF4746E88E021D2A2DF2C2555909EB33A7D81010B993B28ED9C4A7DEBBC30A932418D0DD8C1C581A5E88BFA243FCB3A1F20FD34E29C180D1CFAAA57BF52F8FBAB5CA1733D3FE86AB66D78351D99415A193EE28EA45907E7CA8C6E821AAA50E8DD2763A05C6442B93BEC888EEBB03F7C30889C38E3645CB04F8FFA1D737C874461385F8B97296E46288E80768027F8FDC296C1F5E98E6A2813C8A632A1E14B3B184CA82D3B7F2FF7276FED1D0EE62FC9DA87C482FA0DD7709B9CE169AEDBB68E61297A3856B60D01E6DCC3AF9599FB350E45B11AC3A9786E755F00449616B9CB485AE79EF2EB18DB18DC2A74A121C5E9D9915EDB91B6555AAF03EF22BED1C527D194BEA10EE6DA433B35EFA8E03390D6934A2CC0796D3614F64459C62EE63126ECB94770CFEC67A21');
CREATE TABLE statements (
	a TEXT NOT NULL, 
	b TEXT NOT NULL, 
	signal TEXT NOT NULL, 
	report_id TEXT NOT NULL, 
	support TEXT NOT NULL, 
	PRIMARY KEY (a, b, signal, report_id), 
	FOREIGN KEY(report_id) REFERENCES reports (id) ON DELETE CASCADE
);
INSERT INTO "statements" VALUES('874c2ca98b46e52d','c4f6ae4c6141dceb','stated','b273095ffe09c0da','{"report":"b273095ffe09c0da","source":"b273095ffe09c0da.txt","evidence":[{"start":0,"end":54,"text":"TG-7781, also known as Velvet Moth, installs Wickfire."}],"confidence":1.0,"decision":null}');
CREATE TABLE threatloom_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT threatloom_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "threatloom_version" VALUES('0001');
CREATE TABLE vectors (
	report_id TEXT NOT NULL, 
	fingerprint TEXT NOT NULL, 
	spans BLOB NOT NULL, 
	vectors BLOB NOT NULL, 
	PRIMARY KEY (report_id), 
	FOREIGN KEY(report_id) REFERENCES reports (id) ON DELETE CASCADE
);
INSERT INTO "vectors" VALUES('81d730519a53c35b','02909de931897546',X'000000003B000000',X'EB04D7FF1BEFECC903EAF3402CDC1C20FF0B40CCE6F70AE6EEE60421C1EEFEE4CE1BD7161930F80C01D81620CD08131FEDCB0B0FCE53F4FBC532351533E3E4FC37ECD7F22DE22517050D0E1FDE0C07FB18C10836281BF4E80B1BE7DAEA26E5EE0DFAC723F4D7EFB82D05083A3808D008FDF8F3F1010B35F30028EFD808DB13002C7FE1C021050003D12AE81B15E01CF2DF2E22F2EAEDED10211F1925F91D2035F6E53CEC15D6EBC42BE2B91B0ABFEEEF1F1FFED9C507ECFFF61B04372BD9F9E5EEE412F7DF1D08063D09B4FBDF4439E620E9192AEE12EFA8BC40F00E1B15CC00B1FCEF18F1ED2837193D3DE728E4EFF844EDCBD7F9E1E3041C0E2F24F5ED03E8F72FE710123317D6590AD814D10DDB48E3052BDB34FBE1440613221C30C1FA572604DA000E2956D208FF1FEE120DAA0A141DCBD657021711F803D514DB082300FD0EEC020F3E26DDEFE0E9E8FE0111F9FCB0F2E7E2F21027003AD51FF63BEBE1FC05A95FA9CCCD080DDE0A16D2FD18FE080812D2FCBFF705029FF010FE05EB1A');
CREATE INDEX ix_decisions_report_id ON decisions (report_id);
CREATE INDEX ix_names_cluster ON names (cluster);
CREATE INDEX ix_reports_source ON reports (source);
CREATE INDEX ix_bands_report_id ON bands (report_id);
CREATE INDEX ix_copies_copy_id ON copies (copy_id);
CREATE INDEX ix_edges_object ON edges (object);
CREATE INDEX ix_edges_subject ON edges (subject, report_id);
CREATE INDEX ix_links_b ON links (b);
CREATE INDEX ix_links_status ON links (status);
CREATE INDEX ix_mentions_name ON mentions (name_id, report_id);
CREATE INDEX ix_mentions_spelling ON mentions (name);
CREATE INDEX ix_mentions_type ON mentions (type, name_id, report_id);
CREATE INDEX ix_name_keys_name_id ON name_keys (name_id);
CREATE INDEX ix_postings_report_id ON postings (report_id);
CREATE INDEX ix_statements_b ON statements (b);
CREATE INDEX ix_statements_report_id ON statements (report_id);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('decisions',2);
COMMIT;
